package dev.sluice.client.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.wire.Buffers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Which paths without a fixed type each row of a JSON column has. An entry is one path of one row. */
final class JsonPaths {
    /** About what a different path takes in memory, besides its text. */
    private static final int PATH_BYTES = 160;

    static final class Path {
        final String name;
        final byte[] bytes;
        /** How many entries have it. */
        int count;
        /** The number of the last object that had it. */
        private long object = -1;

        private Path(String name) {
            this.name = name;
            bytes = name.getBytes(UTF_8);
        }
    }

    private final Map<String, Path> known = new HashMap<>();
    private final List<Path> entries = new ArrayList<>();
    /** Where each row's entries start, and then where the next one's will. */
    private int[] starts = {0};

    private int rows;
    /** Unlike a row's number, this one is not used again after a truncation. */
    private long object;

    private long entryBytes;
    private long knownBytes;

    int rows() {
        return rows;
    }

    int start(int row) {
        return starts[Objects.checkIndex(row, rows)];
    }

    int end(int row) {
        return starts[Objects.checkIndex(row, rows) + 1];
    }

    Path path(int entry) {
        return entries.get(entry);
    }

    List<Path> distinct() {
        return List.copyOf(known.values());
    }

    boolean isKnown(String name) {
        return known.containsKey(name);
    }

    /** How many entries the row that is being appended has so far. */
    int pending() {
        return entries.size() - starts[rows];
    }

    void add(String name) {
        Path path = known.computeIfAbsent(name, Path::new);
        if (path.object == object) throw twice(name);
        path.object = object;
        if (path.count++ == 0) knownBytes += path.bytes.length;
        entryBytes += 1 + path.bytes.length;
        entries.add(path);
    }

    static IllegalArgumentException twice(String path) {
        return new IllegalArgumentException("the object has two values for the path " + path);
    }

    void endRow() {
        if (rows + 1 == starts.length) starts = Arrays.copyOf(starts, Buffers.grown(starts.length, rows + 2L));
        starts[++rows] = entries.size();
        object++;
    }

    /** Keeps the first rows, and returns how many entries they have. */
    int truncate(int keep) {
        rows = Objects.checkIndex(keep, rows + 1);
        object++;
        while (entries.size() > starts[rows]) {
            Path path = entries.removeLast();
            entryBytes -= 1 + path.bytes.length;
            if (--path.count > 0) continue;
            known.remove(path.name);
            knownBytes -= path.bytes.length;
        }
        return entries.size();
    }

    /** As if each entry spelled out its path, which those in the shared part do. */
    long byteSize() {
        return 8L * rows + entryBytes;
    }

    long footprint() {
        return 4L * starts.length + 6L * entries.size() + (long) PATH_BYTES * known.size() + 2 * knownBytes;
    }
}
