package dev.sluice.tables;

import dev.sluice.client.Queries;
import dev.sluice.client.ServerException;
import dev.sluice.client.column.TimeZones;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.SystemTables.ColumnEntry;
import dev.sluice.tables.SystemTables.Entry;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Describes tables from the server's system tables. It remembers what does not change, so keep one for repeated use. */
public final class Catalog {
    private static final int MAX_VIEW_DEPTH = 32;
    /** An unknown function, column or setting. */
    private static final Set<Integer> UNKNOWN_NAMES = Set.of(46, 47, 115);

    private final Map<String, Dialect> dialects = new ConcurrentHashMap<>();
    private final Map<Set<String>, Boolean> varying = new ConcurrentHashMap<>();

    /**
     * The table, with all views that its inserts reach, and its shards if it is Distributed.
     *
     * @throws UnknownTableException if there is none of that name
     * @throws ServerException if the server is older than 24.8
     * @throws dev.sluice.client.ConnectionException if a shard does not answer
     */
    public Table describe(Queries db, TableName name) {
        var here = new SystemTables(db, null);
        Entry entry = entry(db, here, name);
        Dialect dialect = dialect(db, entry.version());
        var reader = new Reader(db, dialect, here, SystemTables.HERE);
        Table table = reader.table(name, entry, 0);
        Distribution to = table.engine().equals(Distribution.ENGINE)
                ? Distribution.parse(table.engineClause()).orElse(null)
                : null;
        if (to == null) return table;
        var there = new SystemTables(db, to.cluster());
        return to.describe(
                db,
                table,
                reader.varies(to.key()),
                shard -> new Reader(db, dialect, there, shard).table(to.local(), 0));
    }

    private Entry entry(Queries db, SystemTables here, TableName name) {
        try {
            return here.entry(SystemTables.HERE, name).orElseThrow(() -> new UnknownTableException(name));
        } catch (ServerException e) {
            // The cause may be a server that is too old, which is then the thing to say.
            if (UNKNOWN_NAMES.contains(e.code()))
                dialect(db, db.query("SELECT version()").one(String.class));
            throw e;
        }
    }

    /**
     * What a server of this version understands.
     *
     * @throws ServerException if it is older than 24.8
     */
    public Dialect dialect(Queries db, String version) {
        return dialects.computeIfAbsent(version, unknown -> new Dialect(db, version));
    }

    /** Whether the expression can give another value for the same row, as {@code now()} does. */
    public boolean varies(Queries db, String expression) {
        return varies(db, dialect(db, ServerIdentity.of(db).version()), expression);
    }

    private boolean varies(Queries db, Dialect dialect, String expression) {
        Set<String> functions = Expressions.functions(expression);
        // The marker reads a setting, and asking the server about functions is slow enough to show at start-up.
        if (functions.isEmpty() || functions.contains("getsetting")) return !functions.isEmpty();
        return varying.computeIfAbsent(functions, names -> dialect.anyVaries(db, names));
    }

    /** Describes the tables of one server. */
    private final class Reader {
        private final Queries db;
        private final Dialect dialect;
        private final SystemTables system;
        private final int shard;

        Reader(Queries db, Dialect dialect, SystemTables system, int shard) {
            this.db = db;
            this.dialect = dialect;
            this.system = system;
            this.shard = shard;
        }

        Optional<Table> table(TableName name, int depth) {
            return system.entry(shard, name).map(entry -> table(name, entry, depth));
        }

        Table table(TableName given, Entry entry, int depth) {
            var name = new TableName(entry.database(), given.table());
            List<View> views = IntStream.range(0, entry.dependenciesTable().size())
                    .mapToObj(i -> new TableName(
                            entry.dependenciesDatabase().get(i),
                            entry.dependenciesTable().get(i)))
                    .sorted(Comparator.comparing(TableName::sql))
                    .map(view -> view(view, depth))
                    .toList();
            return new Table(
                    name,
                    entry.identity(),
                    entry.engine(),
                    entry.engineFull(),
                    entry.partitionKey(),
                    entry.sortingKey(),
                    columns(name),
                    views,
                    TimeZones.of(entry.zone()),
                    placement(name, entry, depth));
        }

        private Placement placement(TableName name, Entry entry, int depth) {
            boolean replicated = depth == 0 && Replicas.isEngine(entry.engine());
            String path = replicated ? system.keeperPath(shard, name).orElse("") : "";
            if (!path.isEmpty()) return new Placement(entry.server(), path, true, null, "");
            String obstacle = replicated ? "this user cannot see its replicas; grant SELECT on system.replicas" : "";
            return new Placement(entry.server(), entry.identity(), false, null, obstacle);
        }

        private View view(TableName name, int depth) {
            Entry entry = system.entry(shard, name).orElse(null);
            TableName target = entry == null ? null : entry.target().orElse(null);
            if (entry == null || target == null || depth == MAX_VIEW_DEPTH) return new View(name, "", "", true, null);
            Optional<Entry> stored = system.entry(shard, target);
            RollupNote note =
                    stored.flatMap(found -> RollupNote.parse(found.comment())).orElse(RollupNote.EMPTY);
            return new View(
                    name,
                    entry.identity() + " " + entry.modified()
                            + note.one(RollupNote.REBUILD).orElse(""),
                    entry.asSelect(),
                    Expressions.readsOtherTables(entry.asSelect()) || varies(entry.asSelect()),
                    stored.map(found -> table(target, found, depth + 1)).orElse(null),
                    note.role(db));
        }

        private List<TableColumn> columns(TableName name) {
            return system.columns(shard, name).stream()
                    .sorted(Comparator.comparingLong(ColumnEntry::position))
                    .map(column -> new TableColumn(
                            column.name(),
                            column.type(),
                            column.defaultKind(),
                            column.defaultExpression(),
                            varies(column.defaultExpression())))
                    .toList();
        }

        boolean varies(String expression) {
            return Catalog.this.varies(db, dialect, expression);
        }
    }
}
