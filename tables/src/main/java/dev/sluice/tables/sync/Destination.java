package dev.sluice.tables.sync;

import static dev.sluice.tables.sync.Transaction.identifier;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.Query;
import dev.sluice.client.sql.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The table in PostgreSQL, and its row in the table of progress, for the length of one transaction. */
final class Destination {
    private static final String INCOMING = "pg_temp.sluice_incoming";
    private static final String LOCK = "SELECT pg_advisory_xact_lock(hashtext('sluice'), hashtext(?))";

    // TRUNCATE gives a table a new file.
    private static final String IDENTITY =
            "SELECT concat(oid, '/', relfilenode) FROM pg_class WHERE oid = to_regclass(?)";

    private static final String COLUMNS = """
            SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
            WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped""";

    /**
     * What the last sync wrote down.
     *
     * @param tables what identified the rollup and this table then
     */
    record Note(String rollup, String tables, String partitions) {}

    private final Transaction pg;
    private final String name;
    private final String table;
    private final String progress;

    /** Waits for any other sync into the table. */
    Destination(Transaction pg, TableName given) throws SQLException {
        this.pg = pg;
        String schema = given.database().isEmpty()
                ? pg.read("SELECT current_schema()").getFirst().getFirst()
                : given.database();
        if (schema.isEmpty())
            throw new SyncException("PostgreSQL's search_path has no schema; write schema.table", null);
        name = given.table();
        table = identifier(schema) + "." + identifier(name);
        progress = identifier(schema) + ".sluice_sync_progress";
        if (!pg.isDryRun()) pg.read(LOCK, table);
    }

    /** Differs once the table has been made again or truncated; empty if there is none. */
    Optional<String> identity() throws SQLException {
        return identity(table);
    }

    private Optional<String> identity(String of) throws SQLException {
        return pg.read(IDENTITY, of).stream().map(List::getFirst).findFirst();
    }

    boolean hasRows() throws SQLException {
        return identity().isPresent()
                && !pg.read("SELECT 1 FROM " + table + " LIMIT 1").isEmpty();
    }

    Optional<Note> note() throws SQLException {
        if (identity(progress).isEmpty()) return Optional.empty();
        return pg.read("SELECT rollup, tables, partitions FROM " + progress + " WHERE table_name = ?", name).stream()
                .map(row -> new Note(row.get(0), row.get(1), row.get(2)))
                .findFirst();
    }

    void save(Note note) throws SQLException {
        if (identity(progress).isEmpty()) {
            // IF NOT EXISTS alone fails if two transactions try at once.
            if (!pg.isDryRun()) pg.read(LOCK, progress);
            pg.run("CREATE TABLE IF NOT EXISTS " + progress + " (table_name text PRIMARY KEY, rollup text NOT NULL,"
                    + " synced_at timestamptz NOT NULL, tables text NOT NULL, partitions text NOT NULL)");
        }
        pg.run(
                "INSERT INTO " + progress + " VALUES (?, ?, now(), ?, ?) ON CONFLICT (table_name) DO UPDATE SET"
                        + " (rollup, synced_at, tables, partitions) = (EXCLUDED.rollup, now(), EXCLUDED.tables, EXCLUDED.partitions)",
                name,
                note.rollup,
                note.tables,
                note.partitions);
    }

    /** Creates the table, or refuses one that would alter values. It may have further columns. */
    void prepare(RollupRows rows) throws SQLException {
        if (identity().isEmpty()) {
            pg.run("CREATE TABLE %s (%s, PRIMARY KEY (%s))".formatted(table, definitions(rows), names(rows.keys())));
            return;
        }
        Map<String, String> types = new HashMap<>();
        pg.read(COLUMNS, table).forEach(row -> types.put(row.get(0), row.get(1)));
        for (CopiedColumn column : rows.columns()) {
            String type = types.get(column.name());
            if (type == null || !column.fits(type)) {
                throw new SyncException(
                        "%s needs the column %s %s, and has %s"
                                .formatted(
                                        table, identifier(column.name()), column.type(), type == null ? "none" : type),
                        null);
            }
        }
    }

    /** Fills the empty table. */
    Synced fill(RollupRows rows, Query lines) throws SQLException {
        long sent = pg.copy(table, names(rows.columns()), lines);
        return new Synced(sent, sent, 0);
    }

    /**
     * Writes the rows that differ.
     *
     * @param complete a condition under which the lines are all that the rollup has, or empty
     */
    Synced merge(RollupRows rows, Query lines, String complete) throws SQLException {
        String columns = names(rows.columns());
        pg.run("CREATE TEMPORARY TABLE %s (%s) ON COMMIT DROP".formatted(INCOMING, definitions(rows)));
        long sent = pg.copy(INCOMING, columns, lines);
        long deleted = 0;
        if (!complete.isEmpty()) {
            pg.run("ANALYZE " + INCOMING);
            deleted = pg.run("DELETE FROM %s AS old WHERE (%s) AND NOT EXISTS (SELECT FROM %s AS new WHERE (%s) = (%s))"
                    .formatted(table, complete, INCOMING, of("new", rows.keys()), of("old", rows.keys())));
        }
        long written = pg.run(
                "INSERT INTO %s AS old (%s) SELECT %2$s FROM %s ON CONFLICT (%s) DO UPDATE SET (%s) = ROW(%s) WHERE ROW(%s) IS DISTINCT FROM ROW(%s)"
                        .formatted(
                                table,
                                columns,
                                INCOMING,
                                names(rows.keys()),
                                names(rows.measures()),
                                of("EXCLUDED", rows.measures()),
                                of("old", rows.measures()),
                                of("EXCLUDED", rows.measures())));
        return new Synced(sent, written, deleted);
    }

    private static String definitions(RollupRows rows) {
        return list(
                rows.columns(),
                column -> identifier(column.name()) + " " + column.type() + (column.nullable() ? "" : " NOT NULL"));
    }

    private static String names(List<CopiedColumn> columns) {
        return list(columns, column -> identifier(column.name()));
    }

    private static String of(String alias, List<CopiedColumn> columns) {
        return list(columns, column -> alias + "." + identifier(column.name()));
    }

    private static String list(List<CopiedColumn> columns, Function<CopiedColumn, String> item) {
        return columns.stream().map(item).collect(joining(", "));
    }

    @Override
    public String toString() {
        return table;
    }
}
