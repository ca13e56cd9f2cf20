package dev.sluice.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.ClickHouseException;
import dev.sluice.client.ConnectionException;
import dev.sluice.client.ServerException;
import dev.sluice.client.proof.Ending;
import dev.sluice.pipeline.Activity.Outcome;
import dev.sluice.pipeline.Attempt.Kind;
import dev.sluice.pipeline.Target.OpenInsert;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.ReassignedException;
import dev.sluice.pipeline.source.Source;
import dev.sluice.tables.Table;
import dev.sluice.tables.UnknownTableException;
import dev.sluice.tables.View;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes shipments to the table, one at a time: open, announce, send, acknowledge, and settle after any failure. */
final class Delivery {
    private static final Duration MAX_TIME_LIMIT = Duration.ofHours(1);
    private static final Set<Integer> TIMEOUT_CODES = Set.of(159, 209);

    private final Source source;
    private final Supplier<Target> targets;
    private final Batches batches;
    private final Guarantee guarantee;
    private final Duration firstTimeLimit;
    private final Pauses pauses;
    private final Tally tally;
    /** How this worker's last tries ended, by query id, in case it meets their announcements again after a reassignment. */
    private final Map<String, Ending> endings = new HashMap<>();

    private volatile Table table;

    Delivery(
            Source source,
            Supplier<Target> targets,
            Table table,
            Batches batches,
            Guarantee guarantee,
            Duration timeLimit,
            Pauses pauses,
            Tally tally) {
        this.source = source;
        this.targets = targets;
        this.table = table;
        this.batches = batches;
        this.guarantee = guarantee;
        this.pauses = pauses;
        this.tally = tally;
        firstTimeLimit = timeLimit;
    }

    /** The table as it was last described. */
    Table table() {
        return table;
    }

    /** Settles what the checkpoints announce, and returns the offsets from which reading goes on. */
    Map<String, Long> recover(List<Checkpoint> checkpoints) throws InterruptedException {
        Map<String, Long> offsets = new HashMap<>();
        checkpoints.forEach(checkpoint -> offsets.put(checkpoint.partition(), checkpoint.offset()));
        List<Shipment> pending = Shipment.pending(checkpoints);
        pending.forEach(shipment ->
                shipment.ending = endings.get(requireNonNull(shipment.announced).queryId()));
        for (Shipment shipment : pending) {
            deliver(shipment);
            shipment.ranges.forEach(range -> offsets.put(range.partition(), range.to()));
        }
        return offsets;
    }

    /** Returns once the shipment is acknowledged, however long that takes, unless {@link Pauses} ends the wait. */
    void deliver(Shipment shipment) throws InterruptedException {
        long start = System.nanoTime();
        tally.setBusy(true);
        try {
            Tally.Course course = shipment.isVoid() ? Tally.Course.SMOOTH : tryUntilDelivered(shipment);
            Tally.Delivered delivered = unload(shipment);
            pauses.retry(() -> {
                source.save(shipment.acknowledging());
                return shipment;
            });
            endings.clear();
            tally.add(shipment, delivered, course, Duration.ofNanos(System.nanoTime() - start));
        } catch (ReassignedException e) {
            if (shipment.announced != null && shipment.ending != null)
                endings.put(shipment.announced.queryId(), shipment.ending);
            throw e;
        } finally {
            tally.setBusy(false);
            shipment.dropBatch();
        }
    }

    private Tally.Course tryUntilDelivered(Shipment shipment) throws InterruptedException {
        Duration timeLimit = firstTimeLimit;
        Pauses.Backoff backoff = pauses.start();
        String trouble = shipment.announced == null ? "" : "a restart or a rebalance";
        for (boolean again = shipment.announced != null; ; again = true) {
            source.checkAssignment();
            int refusedBefore = shipment.refused.size();
            Attempt before = shipment.announced;
            try {
                if (advance(shipment, again, timeLimit))
                    return new Tally.Course(outcome(requireNonNull(shipment.announced), before, trouble), trouble);
            } catch (ClickHouseException | UnknownTableException | WaitException | IOException e) {
                trouble = requireNonNullElse(e.getMessage(), e.toString());
                if (isTimeout(e) && timeLimit.compareTo(MAX_TIME_LIMIT) < 0) timeLimit = timeLimit.multipliedBy(2);
                if (shipment.refused.size() > refusedBefore) backoff = pauses.start();
                if (batches.budget().isTight()) batches.dropAll(shipment);
                backoff.await(e);
            }
        }
    }

    private static Outcome outcome(Attempt last, @Nullable Attempt before, String trouble) {
        return switch (last.kind()) {
            case SET_ASIDE -> Outcome.SET_ASIDE;
            case REPAIR -> Outcome.REPAIRED;
            case RESEND -> Outcome.RESENT;
            case FIRST, RESTART -> {
                if (last.equals(before)) yield Outcome.FOUND;
                yield trouble.isEmpty() ? Outcome.STORED : Outcome.RETRIED;
            }
        };
    }

    /** Decides on a try and makes it. Says whether the shipment is now delivered. */
    private boolean advance(Shipment shipment, boolean again, Duration timeLimit)
            throws IOException, InterruptedException {
        try (Target target = targets.get()) {
            if (again) table = target.describe();
            for (View view : table.allViews()) {
                if (view.role() == View.Role.HELD_ROLLUP)
                    throw new WaitException("the rollup behind " + view.name() + " is being checked or rebuilt");
            }
            Plan plan = new Settlement(target, table, shipment, batches, guarantee, tally)
                    .decide()
                    .orElse(null);
            // A resend has one more check to pass.
            return plan == null
                    || (send(target, shipment, plan, timeLimit)
                            && plan.attempt().kind() != Kind.RESEND);
        }
    }

    /** Makes a try, unless the table has changed since it was planned, or some of its messages do not parse. */
    private boolean send(Target target, Shipment shipment, Plan plan, Duration timeLimit) throws IOException {
        Attempt attempt = plan.attempt();
        if (attempt.kind() == Kind.FIRST)
            Admission.problem(table, guarantee).ifPresent(problem -> {
                throw new WaitException(problem);
            });
        if (plan.sendsRows() && !parse(target, shipment, plan.batch())) return false;
        // Opening first is the fence: whoever reads the announcement can see these inserts, and wait for them to end.
        try (OpenInsert rows = plan.sendsRows()
                        ? target.openRows(attempt, plan.batch().rows(), plan.skipped(), timeLimit)
                        : null;
                OpenInsert letters =
                        plan.verdicts().isEmpty() ? null : target.openLetters(attempt, plan.verdicts(), timeLimit)) {
            // An open insert keeps the columns and views that it found. This is also how a new column gets its field.
            if (!target.describe().equals(table)) return false;

            announce(shipment, attempt);
            // Dead letters go first, so that rows in the table imply that the verdicts on their neighbours are stored.
            if (letters != null) {
                letters.send();
                tally.setAside(plan.verdicts());
            }
            if (rows != null) sendRows(rows, shipment);
            return true;
        }
    }

    private static boolean parse(Target target, Shipment shipment, Batch batch) {
        Map<Integer, String> unparsed = target.parse(batch.rows());
        unparsed.forEach((row, reason) -> shipment.refused.put(batch.placeOf(row), reason));
        batch.account();
        return unparsed.isEmpty();
    }

    private void announce(Shipment shipment, Attempt attempt) throws IOException {
        // A save that fails may be stored all the same.
        endings.clear();
        endings.put(attempt.queryId(), new Ending.Unsent());
        source.save(shipment.announcing(attempt));
        endings.clear();
        shipment.announced = attempt;
        shipment.ending = new Ending.Unsent();
    }

    private static void sendRows(OpenInsert rows, Shipment shipment) {
        shipment.ending = null;
        try {
            rows.send();
            shipment.ending = new Ending.Finished();
        } catch (ServerException e) {
            shipment.ending = new Ending.Failed(e.code(), requireNonNull(e.getMessage()));
            throw e;
        }
    }

    /** Counts a delivered shipment, and frees its batch for the next one. */
    private Tally.Delivered unload(Shipment shipment) {
        Batch batch = shipment.takeBatch().orElse(null);
        if (batch == null) {
            Attempt last = requireNonNull(shipment.announced);
            return new Tally.Delivered(shipment.isWhole(last) ? last.rows() : 0, 0, shipment.tombstones, Map.of());
        }
        var delivered =
                new Tally.Delivered(batch.rows().size(), batch.byteSize(), shipment.tombstones, batch.unknownFields());
        batches.recycle(batch);
        return delivered;
    }

    private static boolean isTimeout(Exception failure) {
        if (failure instanceof ServerException refusal) return TIMEOUT_CODES.contains(refusal.code());
        return failure instanceof ConnectionException lost && lost.isTimeout();
    }
}
