package dev.sluice.client.column;

import dev.sluice.client.wire.WireInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One block's JSON column as the server sends it: a column for each typed path, a Dynamic for each of some other paths, and
 * a shared part, which maps each row's remaining paths to their values as {@link SharedValueReader} reads them.
 */
final class JsonReader {
    static final long VERSION = 0;

    private final JsonColumn target;
    private final List<String> paths = new ArrayList<>();
    private final List<DynamicReader> columns = new ArrayList<>();

    /** Reads the prefix. */
    JsonReader(WireInput in, JsonColumn target) throws IOException {
        this.target = target;
        DynamicReader.checkVersion(in.readInt64(), VERSION, "JSON");
        in.readVarUInt(); // A limit that no longer has a meaning.
        int count = WireInput.bounded(in.readVarUInt(), Block.MAX_ROWS, "a JSON column's number of paths");
        while (paths.size() < count) paths.add(in.readString());
        for (Column column : target.typedColumns()) column.readPrefix(in);
        while (columns.size() < count) columns.add(new DynamicReader(in, target.values.parser));
    }

    static MapColumn sharedPart() {
        return new MapColumn("Map(String, String)", new StringColumn("String"), new StringColumn("String"));
    }

    void read(WireInput in, int rows) throws IOException {
        for (Column column : target.typedColumns()) column.read(in, rows);
        for (DynamicReader column : columns) column.read(in, rows);
        MapColumn shared = sharedPart();
        shared.read(in, rows);
        var sharedValues = new SharedValueReader();
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < columns.size(); i++) {
                if (columns.get(i).isNull(row)) continue;
                columns.get(i).copy(row, target.values, sharedValues);
                target.endEntry(paths.get(i));
            }
            for (int i = shared.start(row); i < shared.end(row); i++) {
                sharedValues.read(((StringColumn) shared.values()).getBytes(i), target.values);
                target.endEntry(((StringColumn) shared.keys()).get(i));
            }
            target.paths.endRow();
        }
    }
}
