package dev.sluice.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Insert;
import dev.sluice.client.Session;
import dev.sluice.client.proof.Ending;
import dev.sluice.client.proof.Evidence;
import dev.sluice.client.proof.InsertSettings;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.Dialect;
import dev.sluice.tables.Grants;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Replicas;
import dev.sluice.tables.ServerIdentity;
import dev.sluice.tables.Sharding;
import dev.sluice.tables.Table;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A real ClickHouse. All questions go over one connection, so that one server answers them. */
final class ServerTarget implements Target {
    // One part can hold many asynchronous inserts, each with an entry in the window.
    private static final String COUNTERS = """
            SELECT database, table, max(max_block_number) + (SELECT sum(value) FROM system.events WHERE event = 'AsyncInsertQuery') AS counter
            FROM system.parts
            WHERE database IN {databases:Array(String)} AND table IN {tables:Array(String)}
            GROUP BY database, table""";

    private static final String CLOCK = """
            SELECT uptime() AS uptime, toUnixTimestamp64Milli(now64()) AS now,
                ifNull((SELECT sum(value) FROM system.events WHERE event IN ('MergeTreeDataWriterBlocks', 'AsyncInsertQuery')), 0) AS written""";

    private record Clock(long now, long uptime, long written) {}

    private record Counter(String database, String table, long counter) {}

    private record Holder(long id, List<Long> partitions, long rows) {}

    private final ClickHouse db;
    private final Writer writer;
    private final Session control;
    private final Evidence evidence;
    private final Catalog catalog;
    private final TableName name;
    private final String pipeline;
    private @Nullable Table described;

    ServerTarget(ClickHouse db, Writer writer, Catalog catalog, TableName name, String pipeline) {
        this.db = db;
        this.writer = writer;
        this.catalog = catalog;
        this.name = name;
        this.pipeline = pipeline;
        control = db.session();
        evidence = new Evidence(control::query);
    }

    @Override
    public void prepare() {
        Table table = lastDescribed();
        Sharding sharding = table.placement().sharding();
        if (sharding != null && table.hasMarker()) {
            Dialect dialect =
                    catalog.dialect(control, ServerIdentity.of(control).version());
            sharding.cluster()
                    .overriddenSetting(control, dialect.known(InsertSettings.forShards()))
                    .ifPresent(problem -> {
                        throw new RefusedException(problem);
                    });
        }
        createDeadLetters();
    }

    private void createDeadLetters() {
        OwnTables.create(control, this::lastDescribed, DeadLetters.DEFINITION);
    }

    private Table lastDescribed() {
        return described == null ? describe() : described;
    }

    @Override
    public Table describe() {
        described = catalog.describe(control, name);
        return described;
    }

    @Override
    public Optional<Windows.Reading> read(List<TableName> tables) {
        return Grants.ifAllowed(() -> {
            Map<TableName, Long> counters = new HashMap<>();
            Reads.exact(control, COUNTERS)
                    .param("databases", tables.stream().map(TableName::database).toList())
                    .param("tables", tables.stream().map(TableName::table).toList())
                    .list(Counter.class)
                    .forEach(row -> counters.put(new TableName(row.database, row.table), row.counter));
            Clock clock = Reads.exact(control, CLOCK).one(Clock.class);
            return new Windows.Reading(clock.now, clock.now - 1000 * clock.uptime, counters, clock.written);
        });
    }

    @Override
    public Map<Integer, String> parse(Rows rows) {
        if (!rows.isUnparsed()) return Map.of();
        // An expression can read tables, so it must have no more rights than its writer.
        return ServerParser.parse(
                requireNonNull(rows.text()).expressions() ? writer.client().get() : control, rows);
    }

    @Override
    public OpenInsert openRows(Attempt attempt, Rows rows, Set<Long> skipped, Duration limit) {
        boolean ownMarker = attempt.kind() == Attempt.Kind.RESEND
                && attempt.origin().marked()
                && rows.table().hasMarker();
        RowStatement statement = RowStatement.insert(
                rows, skipped, ownMarker ? OptionalLong.of(attempt.marker()) : OptionalLong.empty());
        return open(writer, statement, attempt.origin(), attempt.queryId(), attempt.token(), limit);
    }

    @Override
    public OpenInsert openLetters(Attempt attempt, List<Verdict> verdicts, Duration limit) {
        createDeadLetters();
        RowStatement statement = DeadLetters.insert(pipeline, name, attempt.key(), verdicts);
        return open(
                Writer.of(db), statement, attempt.origin(), attempt.lettersQueryId(), attempt.lettersQueryId(), limit);
    }

    private OpenInsert open(
            Writer by, RowStatement statement, Attempt.Origin origin, String queryId, String token, Duration limit) {
        Session session = by.client().get().session();
        try {
            // The control connection names its server when it next describes the table.
            ServerIdentity server = ServerIdentity.of(session);
            if (!origin.isAt(server.id())) {
                session.discard();
                throw new WaitException("the connections of one try reached different servers");
            }
            Dialect dialect = catalog.dialect(session, server.version());
            Insert insert = session.query(statement.sql())
                    .id(queryId)
                    .settings(by.settings())
                    .settings(dialect.known(InsertSettings.fenced(token, limit)))
                    .settings(dialect.known(statement.settings()))
                    .timeout(limit.multipliedBy(2))
                    .openInsert();
            if (!insert.sample().structure().equals(statement.block().structure())) {
                insert.close();
                throw new WaitException("the server now expects other columns: "
                        + insert.sample().structure());
            }
            return new OpenInsert() {
                @Override
                public void send() {
                    insert.send(statement.block());
                    insert.finish();
                }

                @Override
                public void close() {
                    insert.close();
                    session.close();
                }
            };
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public boolean isRunning(String queryId) {
        return evidence.isRunning(queryId);
    }

    @Override
    public boolean isRunningOnShards(Table table, String queryId) {
        return requireNonNull(table.placement().sharding()).cluster().isRunning(control, queryId);
    }

    @Override
    public Takeover takeover(Table table, Attempt attempt) {
        Cluster cluster =
                table.placement().replicated() ? Cluster.around(control, table).orElse(null) : null;
        if (cluster == null) return new Takeover(List.of(), List.of(), List.of());
        createDeadLetters();
        return new Takeover(
                cluster.activity(control, List.of(attempt.queryId(), attempt.lettersQueryId())),
                Replicas.of(control, table.name(), cluster),
                Replicas.of(control, OwnTables.nameOf(control, DeadLetters.DEFINITION), cluster));
    }

    @Override
    public void leave() {
        control.discard();
    }

    @Override
    public Optional<Ending> loggedEnding(Attempt attempt) {
        return evidence.loggedEnding(attempt.queryId(), Attempt.timeOf(attempt.key()));
    }

    @Override
    public Set<Place> storedVerdicts(long key) {
        createDeadLetters();
        return DeadLetters.placesOf(control, this::lastDescribed, key);
    }

    @Override
    public Map<Long, Landed> landed(Table table, List<Long> ids) {
        Replicas.catchUp(control, table);
        // Not through the Distributed table, whose own settings could leave shards out.
        Sharding sharding = table.placement().sharding();
        String from = sharding == null ? table.name().sql() : sharding.cluster().rowsOf(sharding.local());
        String marked = "SELECT " + Marker.COLUMN + ", " + RowStatement.partitionOf(table)
                + " AS _sluice_partition FROM " + from + " WHERE " + Marker.COLUMN + " IN ("
                + ids.stream().map(String::valueOf).collect(joining(", ")) + ")";
        String grouped = "SELECT " + Marker.COLUMN
                + " AS id, groupUniqArray(_sluice_partition) AS partitions, count() AS rows FROM (" + marked
                + ") GROUP BY id";
        // A row that was deleted but is still on disk is evidence too.
        return Reads.exact(control, grouped)
                .setting("apply_deleted_mask", 0)
                .setting("select_sequential_consistency", 0)
                .list(Holder.class)
                .stream()
                .collect(
                        Collectors.toMap(Holder::id, holder -> new Landed(Set.copyOf(holder.partitions), holder.rows)));
    }

    @Override
    public Refusals refusals(Rows rows) {
        Map<Integer, String> unparsed = parse(rows);
        return unparsed.isEmpty() ? Culprits.find(control, rows) : new Refusals(unparsed, Set.of());
    }

    @Override
    public void reportUnverified(Table table, long key, List<Long> ids) {
        UnverifiedViews.report(control, pipeline, table, key, ids);
    }

    @Override
    public void close() {
        control.close();
    }
}
