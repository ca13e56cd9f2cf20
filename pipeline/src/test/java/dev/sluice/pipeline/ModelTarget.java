package dev.sluice.pipeline;

import static java.util.stream.Collectors.toSet;

import dev.sluice.client.ConnectionException;
import dev.sluice.client.ServerException;
import dev.sluice.client.column.IntegerColumn;
import dev.sluice.client.proof.Ending;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.tables.Cluster.Activity;
import dev.sluice.tables.Replicas.Replica;
import dev.sluice.tables.Table;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A worker's connections to the model. A fault can strike before and after each call, and within each insert. */
final class ModelTarget implements Target {
    private final ModelServer server;
    private final Runnable step;
    private final Safeguard removed;
    private final long connectedTo;
    private final int node;
    private int overflowsAtProof;
    private Runnable lateLetters = () -> {};

    /** {@code step} is called wherever a fault can strike, and throws it. */
    ModelTarget(ModelServer server, Runnable step) {
        this.server = server;
        this.step = step;
        removed = server.removed;
        connectedTo = server.startedAt;
        node = server.connect();
    }

    private void step() {
        step.run();
        if (server.startedAt != connectedTo) throw new ConnectionException("the server has restarted", false, null);
    }

    private <T> T call(Supplier<T> work) {
        step();
        T result = work.get();
        step();
        return result;
    }

    @Override
    public void prepare() {}

    @Override
    public Table describe() {
        return call(() -> server.describe(node));
    }

    @Override
    public Optional<Windows.Reading> read(List<TableName> tables) {
        return call(() -> {
            overflowsAtProof = server.overflows;
            Map<TableName, Long> counters = Map.of(
                    ModelServer.TABLE, server.table.highestBlock, ModelServer.ROLLUP, server.rollup.highestBlock);
            long uptimeSeconds = (server.now - (removed == Safeguard.NOTICING_A_RESTART ? 0 : server.startedAt)) / 1000;
            boolean blind = removed == Safeguard.PROVING_THE_WINDOWS || removed == Safeguard.COUNTING_DROPPED_PARTS;
            return Optional.of(new Windows.Reading(
                    server.now,
                    server.now - 1000 * uptimeSeconds,
                    removed == Safeguard.PROVING_THE_WINDOWS ? Map.of() : counters,
                    blind ? 0 : server.table.partsWritten() + server.rollup.partsWritten()));
        });
    }

    @Override
    public OpenInsert openRows(Attempt attempt, Rows rows, Set<Long> skipped, Duration limit) {
        step();
        boolean resend = attempt.kind() == Attempt.Kind.RESEND;
        long marker = server.marker ? markerOf(attempt) : 0;
        String token = removed == Safeguard.A_FRESH_TOKEN_FOR_A_REPAIR ? "sluice-" + attempt.marker() : attempt.token();
        int revision = server.viewRevision;
        return open(
                attempt.queryId(),
                insert -> {
                    List<ModelTable.Row> block = IntStream.range(0, rows.size())
                            .mapToObj(row -> new ModelTable.Row(
                                    value(rows, "id", row),
                                    server.layout.partition(value(rows, "id", row), value(rows, "p", row), server.now),
                                    marker))
                            .filter(row -> removed == Safeguard.SKIPPING_LANDED_PARTITIONS
                                    || !skipped.contains(row.partition()))
                            .toList();
                    server.write(insert, token, block, revision);
                    // Each step first notes whether the proof that the resend rests on has been overtaken.
                    for (int i = insert.steps.size(); i > 0; i--) {
                        Supplier<Ending> next = insert.steps.poll();
                        insert.steps.add(() -> {
                            server.raced |= resend && server.overflows != overflowsAtProof;
                            return next.get();
                        });
                    }
                },
                () -> lateLetters.run());
    }

    private long markerOf(Attempt attempt) {
        if (removed == Safeguard.MARKING_A_RESEND_APART)
            return Long.parseLong(attempt.token().split("-", -1)[1]);
        return removed == Safeguard.A_FRESH_ID_FOR_A_SHARE && attempt.kind() != Attempt.Kind.RESEND
                ? attempt.key()
                : attempt.marker();
    }

    private static long value(Rows rows, String column, int row) {
        return ((IntegerColumn) rows.block().column(column)).getLong(row);
    }

    @Override
    public OpenInsert openLetters(Attempt attempt, List<Verdict> verdicts, Duration limit) {
        step();
        Runnable store = () -> verdicts.forEach(verdict ->
                server.letters.add(new ModelServer.Letter(attempt.key(), verdict.place(), verdict.unsure())));
        boolean late = removed == Safeguard.DEAD_LETTERS_BEFORE_ROWS
                && attempt.kind() == Attempt.Kind.FIRST
                && attempt.rows() > 0;
        if (late) lateLetters = store;
        return open(
                attempt.lettersQueryId(),
                insert -> insert.steps.add(() -> {
                    if (!late) store.run();
                    return null;
                }),
                () -> {});
    }

    private OpenInsert open(String queryId, Consumer<ModelServer.Running> deliverRows, Runnable afterwards) {
        ModelServer.Running insert = server.new Running(queryId, node);
        insert.visible = removed != Safeguard.OPENING_BEFORE_ANNOUNCING;
        return new OpenInsert() {
            @Override
            public void send() {
                step();
                deliverRows.accept(insert);
                insert.awaitsRows = false;
                for (step(); insert.ending == null; step()) {
                    if (insert.ending == null) insert.step();
                }
                if (insert.ending instanceof Ending.Failed failure)
                    throw new ServerException(failure.code(), failure.message(), queryId);
                afterwards.run();
            }

            @Override
            public void close() {
                if (insert.awaitsRows) insert.steps.add(() -> new Ending.Failed(210, "Connection reset by peer"));
                insert.awaitsRows = false;
                insert.abandoned = true;
            }
        };
    }

    @Override
    public boolean isRunning(String queryId) {
        return call(() -> removed != Safeguard.WAITING_FOR_THE_LAST_TRY && server.isRunning(node, queryId));
    }

    @Override
    public boolean isRunningOnShards(Table table, String queryId) {
        return call(() -> removed != Safeguard.WAITING_FOR_THE_SHARDS
                && (server.isRunning(ModelServer.FIRST_SHARD, queryId)
                        || server.isRunning(ModelServer.FIRST_SHARD + 1, queryId)));
    }

    @Override
    public Takeover takeover(Table table, Attempt attempt) {
        return call(() -> {
            // The other replica may be out of reach, and at work all the same.
            List<Integer> reached = server.random.nextInt(3) == 0 ? List.of(node) : List.of(0, 1);
            List<Replica> replicas = reached.stream()
                    .map(ModelServer::idOf)
                    .map(id -> new Replica(id, table.placement().storage(), id, 2, true))
                    .toList();
            List<Activity> activity = reached.stream()
                    .map(each -> new Activity(
                            ModelServer.idOf(each),
                            removed != Safeguard.WAITING_FOR_THE_OTHER_REPLICA
                                    && (server.isRunning(each, attempt.queryId())
                                            || server.isRunning(each, attempt.lettersQueryId()))))
                    .toList();
            return new Takeover(activity, replicas, replicas);
        });
    }

    @Override
    public void leave() {}

    @Override
    public Optional<Ending> loggedEnding(Attempt attempt) {
        Ending silence = removed == Safeguard.TRUSTING_NO_SILENCE_OF_THE_LOG ? new Ending.Failed(210, "") : null;
        return call(() -> Optional.ofNullable(server.log.getOrDefault(node + " " + attempt.queryId(), silence)));
    }

    @Override
    public Set<Place> storedVerdicts(long key) {
        return call(() -> server.letters.stream()
                .filter(letter -> letter.key() == key && removed != Safeguard.KEEPING_STORED_VERDICTS)
                .map(ModelServer.Letter::place)
                .collect(toSet()));
    }

    @Override
    public Map<Long, Landed> landed(Table table, List<Long> ids) {
        return call(() -> {
            Map<Long, Landed> landed = new LinkedHashMap<>();
            for (long id : ids) {
                List<Long> partitions = server.table.rows.stream()
                        .filter(row -> row.marker() == id)
                        .map(ModelTable.Row::partition)
                        .toList();
                if (!partitions.isEmpty()) landed.put(id, new Landed(Set.copyOf(partitions), partitions.size()));
            }
            return landed;
        });
    }

    @Override
    public Refusals refusals(Rows rows) {
        return call(() -> new Refusals(
                IntStream.range(0, rows.size())
                        .filter(row -> server.violates(value(rows, "id", row)))
                        .boxed()
                        .collect(Collectors.toMap(row -> row, row -> "violates the constraint")),
                Set.of()));
    }

    @Override
    public void reportUnverified(Table table, long key, List<Long> ids) {
        List<Long> reported = Stream.concat(Stream.of(key), ids.stream()).toList();
        call(() -> removed != Safeguard.REPORTING_UNVERIFIED_VIEWS && server.unverified.addAll(reported));
    }

    @Override
    public void close() {}
}
