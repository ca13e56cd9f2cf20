package dev.sluice.pipeline;

import dev.sluice.client.proof.Ending;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Placement;
import dev.sluice.tables.Sharding;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.View;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A ClickHouse with one table, perhaps a view, a query log, and inserts that go on after their client has gone. With shards
 * or replicas it is a whole cluster, whose rows are kept together here.
 */
final class ModelServer {
    static final TableName TABLE = new TableName("db", "t");
    static final TableName ROLLUP = new TableName("db", "rollup");
    static final int FIRST_SHARD = 10;
    private static final String CONSTRAINT_ERROR = "Constraint `c` for table db.t is violated";

    record Letter(long key, Place place, boolean unsure) {}

    /** An insert, as the steps that it has left. A step returns an ending to stop it. */
    final class Running {
        final String queryId;
        final Deque<Supplier<Ending>> steps = new ArrayDeque<>();
        /** Whether the client may still send rows. */
        boolean awaitsRows = true;
        /** False for a statement that is still on its way to the server. */
        boolean visible = true;

        /** The server that runs it. The URL leads to none of the shards. */
        final int node;
        /** Whether its client has gone. */
        boolean abandoned;

        Ending ending;

        Running(String queryId, int node) {
            this.queryId = queryId;
            this.node = node;
            running.add(this);
        }

        void step() {
            visible = true;
            Ending result =
                    steps.isEmpty() ? new Ending.Finished() : steps.poll().get();
            if (result == null) return;
            ending = result;
            running.remove(this);
            if (hasLog) log.put(node + " " + queryId, result);
        }
    }

    final Layout layout;
    final Safeguard removed;
    final Random random;
    final ModelTable table = new ModelTable();
    final ModelTable rollup = new ModelTable();
    final List<Letter> letters = new ArrayList<>();
    final Set<Long> unverified = new HashSet<>();
    final List<Running> running = new ArrayList<>();
    final Map<String, Ending> log = new HashMap<>();

    private final boolean hasLog;
    long now = 100_000;
    long startedAt;
    /** The replica that connections lead to. */
    int answering;

    boolean marker;
    boolean constraint;
    boolean narrowed;
    int viewRevision;
    int identity;
    /** Failures that the next inserts will meet. */
    int viewErrors;

    int tooManyParts;
    int storageErrors;
    int timeouts;
    int overflows;
    /** Whether a window overflowed between its proof and the resend that relied on it, which no client can prevent. */
    boolean raced;

    ModelServer(Layout layout, Safeguard removed, Random random) {
        this.layout = layout;
        this.removed = removed;
        this.random = random;
        marker = layout.marker;
        hasLog = random.nextInt(3) > 0;
    }

    /** Lets time pass, in which inserts without a client may get further. */
    void tick() {
        now += 500;
        for (Running insert : List.copyOf(running)) {
            if (!insert.awaitsRows && random.nextInt(insert.visible ? 3 : 12) == 0) insert.step();
        }
    }

    /** Ends some of the inserts whose rows have not come. */
    void timeOutOpenInserts() {
        for (Running insert : List.copyOf(running)) {
            if (!insert.awaitsRows || !insert.visible || random.nextBoolean()) continue;
            insert.steps.add(() -> new Ending.Failed(209, "Timeout exceeded while receiving data from client"));
            insert.step();
        }
    }

    void kill() {
        int node = switch (layout) {
            case SHARDED -> random.nextBoolean() ? 0 : FIRST_SHARD + random.nextInt(2);
            case REPLICATED -> random.nextInt(2);
            default -> 0;
        };
        for (Running insert : running) {
            if (insert.node >= FIRST_SHARD && insert.node == node)
                insert.ending = new Ending.Failed(32, "Attempt to read after eof");
        }
        running.removeIf(insert -> insert.node == node);
        if (random.nextBoolean()) log.clear(); // It had not been flushed.
        startedAt = now += 100;
        // A table that lives on object storage loses its window too.
        if (random.nextInt(3) == 0) List.of(table, rollup).forEach(ModelTable::forgetTokens);
    }

    /** The server that a new connection reaches. */
    int connect() {
        if (layout == Layout.REPLICATED && random.nextInt(4) == 0) answering = 1 - answering;
        return answering;
    }

    boolean isRunning(int node, String queryId) {
        return running.stream()
                .anyMatch(insert -> insert.visible && insert.node == node && insert.queryId.equals(queryId));
    }

    static String idOf(int node) {
        return "server " + node;
    }

    void overflowWindows() {
        table.otherWritersAdd(ModelTable.WINDOW);
        rollup.otherWritersAdd(ModelTable.WINDOW);
        overflows++;
    }

    void overflowWindowsUnseen() {
        (random.nextBoolean() ? table : rollup).otherWritersAddAndDrop(ModelTable.WINDOW);
        overflows++;
    }

    /** As EXCHANGE TABLES with a copy does. Rows that are being inserted would go to the old table, so an operator waits. */
    void replaceTable() {
        if (!running.isEmpty()) return;
        identity++;
        table.rows.replaceAll(row -> new ModelTable.Row(row.id(), row.partition(), 0));
        table.forgetTokens();
    }

    boolean violates(long id) {
        return constraint && id % 7 == 3;
    }

    /** Gives an insert the steps that store these rows. */
    void write(Running insert, String token, List<ModelTable.Row> rows, int revision) {
        if (layout != Layout.SHARDED) {
            store(insert, token, rows, revision);
            return;
        }
        List<Running> onShards = new ArrayList<>();
        insert.steps.add(() -> {
            // The log can show rows as written that were never passed on.
            if (insert.abandoned && !rows.isEmpty() && random.nextInt(4) == 0) return new Ending.Finished();
            rows.stream()
                    .collect(Collectors.groupingBy(row -> (int) (row.id() % 2), TreeMap::new, Collectors.toList()))
                    .forEach((shard, share) -> {
                        var remote = new Running(insert.queryId, FIRST_SHARD + shard);
                        remote.awaitsRows = false;
                        store(remote, token, share, revision);
                        onShards.add(remote);
                    });
            return awaitShards(insert, onShards);
        });
    }

    /** The first failure of a shard ends the insert, and the other shard goes on. */
    private Ending awaitShards(Running insert, List<Running> onShards) {
        for (Running remote : onShards) {
            if (remote.ending == null && random.nextBoolean()) remote.step();
            if (remote.ending instanceof Ending.Failed failure)
                return removed == Safeguard.TELLING_A_SHARDS_ERROR_FROM_A_REFUSAL
                        ? failure
                        : new Ending.Failed(failure.code(), "Received from a shard: " + failure.message());
        }
        if (onShards.stream().anyMatch(remote -> remote.ending == null))
            insert.steps.add(() -> awaitShards(insert, onShards));
        return null;
    }

    /** The steps of inserting one block: checks, then each partition of the table, then each of the view's target. */
    private void store(Running insert, String token, List<ModelTable.Row> rows, int revision) {
        insert.steps.add(() -> {
            if (rows.stream().anyMatch(row -> violates(row.id()))) return new Ending.Failed(469, CONSTRAINT_ERROR);
            return tooManyParts > 0 && tooManyParts-- > 0 ? new Ending.Failed(252, "Too many parts") : null;
        });
        Collection<List<ModelTable.Row>> parts = rows.stream()
                .collect(Collectors.groupingBy(ModelTable.Row::partition, TreeMap::new, Collectors.toList()))
                .values();
        // A view can have rows that its source lacks.
        boolean viewFirst = random.nextInt(4) == 0;
        if (!viewFirst) parts.forEach(part -> commit(insert, table, token, part));
        if (layout.view) {
            String where =
                    removed == Safeguard.TELLING_A_VIEWS_ERROR_FROM_A_REFUSAL ? "" : ": while pushing to view db.view";
            if (!viewFirst)
                insert.steps.add(() -> viewErrors > 0 && viewErrors-- > 0
                        ? new Ending.Failed(469, "Constraint `c` for table db.rollup is violated" + where)
                        : null);
            parts.forEach(part -> commit(insert, rollup, token + revision, part));
        }
        if (viewFirst) parts.forEach(part -> commit(insert, table, token, part));
    }

    private void commit(Running insert, ModelTable into, String token, List<ModelTable.Row> part) {
        insert.steps.add(() -> {
            if (timeouts > 0 && random.nextInt(4) == 0 && timeouts-- > 0)
                return new Ending.Failed(159, "Timeout exceeded");
            if (storageErrors == 0 || random.nextBoolean()) {
                into.commit(token, part);
                return null;
            }
            storageErrors--;
            into.logToken(token, part);
            return new Ending.Failed(
                    removed == Safeguard.TRUSTING_NO_TOKEN_AFTER_A_STORAGE_ERROR ? 241 : 1001,
                    "No space left on device");
        });
    }

    Table describe() {
        return describe(answering);
    }

    Table describe(int node) {
        boolean hidden = removed == Safeguard.NOTICING_A_COMPUTED_KEY
                ? layout.key.contains("now")
                : removed == Safeguard.NOTICING_A_COMPUTED_VERSION && layout.engine.contains("now");
        List<TableColumn> columns = new ArrayList<>(List.of(
                new TableColumn("id", "UInt32", "", "", false),
                new TableColumn("p", "UInt8", "", "", false),
                new TableColumn("v", narrowed ? "UInt8" : "UInt16", "", "", false),
                new TableColumn("now", "DateTime", "DEFAULT", "now()", !hidden)));
        if (marker || removed == Safeguard.NOTICING_A_LATE_MARKER) {
            columns.add(new TableColumn(
                    Marker.COLUMN, "UInt64", "MATERIALIZED", "extract(token, '^sluice-([0-9]+)')", true));
        }
        String revision = "" + (removed == Safeguard.NOTICING_A_CHANGED_VIEW ? 0 : viewRevision);
        var view = new View(
                new TableName("db", "view"),
                revision,
                "SELECT id FROM t",
                false,
                describe(node, ROLLUP, "MergeTree", "", List.of(), List.of()));
        return describe(node, TABLE, layout.engine, layout.key, columns, layout.view ? List.of(view) : List.of());
    }

    private Table describe(
            int node, TableName name, String engine, String key, List<TableColumn> columns, List<View> views) {
        String id = name.equals(TABLE) && removed != Safeguard.NOTICING_A_REPLACED_TABLE ? "" + identity : "0";
        String clause = engine + " SETTINGS non_replicated_deduplication_window = " + ModelTable.WINDOW;
        Sharding sharding = engine.equals("Distributed")
                ? new Sharding(
                        new Cluster("two"),
                        Collections.nCopies(2, describe(FIRST_SHARD, name, "MergeTree", "p", columns, views)))
                : null;
        var placement = new Placement(
                idOf(removed == Safeguard.NOTICING_ANOTHER_REPLICA ? 0 : node),
                id,
                engine.startsWith("Replicated"),
                sharding,
                "");
        return new Table(
                name, id, engine.replaceAll("\\(.*", ""), clause, key, "id", columns, views, ZoneOffset.UTC, placement);
    }
}
