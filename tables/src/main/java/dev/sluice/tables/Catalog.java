package dev.sluice.tables;

import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.column.TimeZones;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Describes tables from the server's system tables. It remembers which functions vary, so keep one for repeated use. */
public final class Catalog {
    private static final int MAX_VIEW_DEPTH = 32;

    // A database without UUIDs tells its tables apart by their folders.
    private static final String TABLE = """
            SELECT database, engine, engine_full, partition_key, sorting_key, as_select, target_database, target_table,
                dependencies_database, dependencies_table, timezone() AS zone,
                if(notEmpty(uuid), toString(uuid), arrayStringConcat(arraySlice(splitByChar('/', data_paths[1]), -3), '/')) AS identity,
                toUnixTimestamp(metadata_modification_time) AS modified
            FROM system.tables
            WHERE database = if({database:String} = '', currentDatabase(), {database:String}) AND name = {table:String}""";

    private static final String COLUMNS = """
            SELECT name, type, default_kind, default_expression FROM system.columns
            WHERE database = {database:String} AND table = {table:String} ORDER BY position""";

    private static final String VARYING_FUNCTIONS = """
            SELECT count() FROM system.functions
            WHERE has({names:Array(String)}, lower(name)) AND NOT is_aggregate AND NOT ifNull(deterministic, 0)""";

    private record Entry(
            String database,
            String engine,
            String engineFull,
            String partitionKey,
            String sortingKey,
            String asSelect,
            String targetDatabase,
            String targetTable,
            List<String> dependenciesDatabase,
            List<String> dependenciesTable,
            String zone,
            String identity,
            long modified) {}

    private record ColumnEntry(String name, String type, String defaultKind, String defaultExpression) {}

    private final Map<Set<String>, Boolean> varying = new ConcurrentHashMap<>();

    /**
     * The table, with all views that its inserts reach.
     *
     * @throws UnknownTableException if there is none of that name
     */
    public Table describe(Queries db, TableName name) {
        return table(db, name, 0).orElseThrow(() -> new UnknownTableException(name));
    }

    private Optional<Table> table(Queries db, TableName given, int depth) {
        return entry(db, given).map(entry -> {
            var name = new TableName(entry.database, given.table());
            List<View> views = IntStream.range(0, entry.dependenciesTable.size())
                    .mapToObj(i -> new TableName(entry.dependenciesDatabase.get(i), entry.dependenciesTable.get(i)))
                    .sorted(Comparator.comparing(TableName::sql))
                    .map(view -> view(db, view, depth))
                    .toList();
            return new Table(
                    name,
                    entry.identity,
                    entry.engine,
                    entry.engineFull,
                    entry.partitionKey,
                    entry.sortingKey,
                    columns(db, name),
                    views,
                    TimeZones.of(entry.zone));
        });
    }

    private View view(Queries db, TableName name, int depth) {
        Entry entry = entry(db, name).orElse(null);
        if (entry == null || entry.targetTable.isEmpty() || depth == MAX_VIEW_DEPTH)
            return new View(name, "", "", true, null);
        Table target = table(db, new TableName(entry.targetDatabase, entry.targetTable), depth + 1)
                .orElse(null);
        boolean varies = Expressions.readsOtherTables(entry.asSelect) || varies(db, entry.asSelect);
        return new View(name, entry.identity + " " + entry.modified, entry.asSelect, varies, target);
    }

    private List<TableColumn> columns(Queries db, TableName name) {
        return about(db, COLUMNS, name).list(ColumnEntry.class).stream()
                .map(column -> new TableColumn(
                        column.name,
                        column.type,
                        column.defaultKind,
                        column.defaultExpression,
                        varies(db, column.defaultExpression)))
                .toList();
    }

    private boolean varies(Queries db, String expression) {
        Set<String> functions = Expressions.functions(expression);
        // The marker reads a setting, and asking the server about functions is slow enough to show at start-up.
        if (functions.isEmpty() || functions.contains("getsetting")) return !functions.isEmpty();
        return varying.computeIfAbsent(
                functions,
                names ->
                        Reads.exact(db, VARYING_FUNCTIONS).param("names", names).one(Long.class) > 0);
    }

    private static Optional<Entry> entry(Queries db, TableName name) {
        return about(db, TABLE, name).list(Entry.class).stream().findFirst();
    }

    private static Query about(Queries db, String sql, TableName name) {
        return Reads.exact(db, sql).param("database", name.database()).param("table", name.table());
    }
}
