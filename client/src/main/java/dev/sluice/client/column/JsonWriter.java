package dev.sluice.client.column;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.column.JsonPaths.Path;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A {@link JsonColumn}, laid out as {@link JsonReader} describes. The commonest paths get columns. */
final class JsonWriter {
    /**
     * A path's column takes room in every row, so a path that is rarer than one row in this many goes to the shared part.
     * The server chooses anew when it merges.
     */
    private static final int RAREST = 32;

    private static final Comparator<Path> BY_NAME = Comparator.comparing(path -> path.bytes, Arrays::compareUnsigned);

    /** The entries of one path, and their rows. */
    private record Gathered(IntStream.Builder entries, IntStream.Builder rows) {}

    private final JsonColumn source;
    private final List<Path> paths;
    private final List<DynamicWriter> columns = new ArrayList<>();
    private final MapColumn shared = JsonReader.sharedPart();

    JsonWriter(JsonColumn source) throws IOException {
        this.source = source;
        JsonPaths entries = source.paths;
        paths = entries.distinct().stream()
                .filter(path -> (long) path.count * RAREST >= source.size())
                .sorted(Comparator.<Path>comparingInt(path -> -path.count).thenComparing(BY_NAME))
                .limit(source.settings.maxPaths())
                .sorted(BY_NAME)
                .toList();
        Map<Path, Gathered> gathered = new HashMap<>();
        for (Path path : paths) gathered.put(path, new Gathered(IntStream.builder(), IntStream.builder()));
        var sharedValues = new SharedValueWriter();
        List<Integer> rest = new ArrayList<>();
        for (int row = 0; row < source.size(); row++) {
            for (int entry = entries.start(row); entry < entries.end(row); entry++) {
                if (source.values.tag(entry) == UnionColumn.NULL) continue;
                Gathered own = gathered.get(entries.path(entry));
                if (own == null) {
                    rest.add(entry);
                } else {
                    own.entries.add(entry);
                    own.rows.add(row);
                }
            }
            share(rest, sharedValues);
            rest.clear();
        }
        for (Path path : paths) {
            Gathered own = requireNonNull(gathered.remove(path));
            columns.add(new DynamicWriter(
                    source.values,
                    own.entries.build().toArray(),
                    own.rows.build().toArray(),
                    sharedValues));
        }
    }

    private void share(List<Integer> entries, SharedValueWriter values) throws IOException {
        // The server finds a shared path by binary search.
        entries.sort(Comparator.comparing(source.paths::path, BY_NAME));
        for (int entry : entries) {
            shared.keys().append(source.paths.path(entry).bytes);
            shared.values().append(values.bytes(source.values, entry));
        }
        shared.endRow();
    }

    void writePrefix(WireOutput out) throws IOException {
        out.writeInt64(JsonReader.VERSION);
        out.writeVarUInt(paths.size());
        out.writeVarUInt(paths.size());
        for (Path path : paths) out.writeString(path.name);
        for (Column column : source.typedColumns()) column.writePrefix(out);
        for (DynamicWriter column : columns) column.writePrefix(out);
    }

    void write(WireOutput out) throws IOException {
        for (Column column : source.typedColumns()) column.write(out, source.size());
        for (DynamicWriter column : columns) column.write(out, source.size());
        shared.write(out);
    }
}
