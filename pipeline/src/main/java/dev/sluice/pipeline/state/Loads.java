package dev.sluice.pipeline.state;

import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Which files were loaded into which tables. A file is known by its path, and its content by a fingerprint. */
final class Loads {
    private static final String AGAIN = "; --again loads all of it, on top of what is stored";

    private record Entry(String id, String path, String fingerprint, boolean finished) {}

    private final Database database;

    Loads(Database database) {
        this.database = database;
    }

    FileLoad open(Path file, Table table, boolean again) throws IOException {
        var content = new FileContent(file);
        String path = file.toRealPath().toString();
        // By identity, since a table that was renamed still has the rows, and one that was made again has not.
        String target = table.identity().isEmpty() ? table.name().toString() : table.identity();
        String fingerprint = content.fingerprint();
        Entry entry = database.transaction(() -> {
            // A load that stored nothing is no reason to refuse the mended file.
            database.update(
                    "DELETE FROM loads WHERE target = ? AND (path = ? OR fingerprint = ?) AND delivered = 0 AND announcement = ''",
                    target,
                    path,
                    fingerprint);
            List<Entry> earlier = database.query(
                    "SELECT id, path, fingerprint, finished FROM loads WHERE target = ? AND (path = ? OR fingerprint = ?) ORDER BY rowid DESC",
                    row -> new Entry(row.getString(1), row.getString(2), row.getString(3), row.getBoolean(4)),
                    target,
                    path,
                    fingerprint);
            Entry chosen = choose(earlier, file, path, fingerprint, again)
                    .orElse(new Entry("file-" + UUID.randomUUID(), path, fingerprint, false));
            database.update(
                    "INSERT INTO loads VALUES (?, ?, ?, ?, 0, '', 0) ON CONFLICT DO UPDATE SET path = excluded.path",
                    chosen.id,
                    target,
                    path,
                    fingerprint);
            return chosen;
        });
        if (!entry.finished) content.requireIntact();
        return new FileLoad(database, entry.id, content, entry.finished);
    }

    /** The load to go on with, or empty for a new one. */
    private static Optional<Entry> choose(
            List<Entry> earlier, Path file, String path, String fingerprint, boolean again) {
        List<Entry> same = earlier.stream()
                .filter(entry -> entry.fingerprint.equals(fingerprint))
                .toList();
        // Even with "again": starting over would store the first part of the interrupted load twice.
        Optional<Entry> unfinished =
                same.stream().filter(entry -> !entry.finished).findFirst();
        if (unfinished.isPresent() || again || earlier.isEmpty()) return unfinished;
        Optional<Entry> done =
                same.stream().filter(entry -> entry.path.equals(path)).findFirst();
        if (done.isPresent()) return done;
        if (same.isEmpty())
            throw new RefusedException(file + " has changed since it was "
                    + (earlier.getFirst().finished ? "" : "partly ") + "loaded into this table" + AGAIN);
        throw new RefusedException(file + " has the same content as " + same.getFirst().path
                + ", which is loaded into this table already" + AGAIN);
    }
}
