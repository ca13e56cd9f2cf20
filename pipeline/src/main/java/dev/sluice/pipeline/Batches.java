package dev.sluice.pipeline;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.Source;
import dev.sluice.tables.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a pipeline's batches within the memory budget: empty ones for the cutter, and a shipment's again from its source. */
final class Batches {
    private static final Duration PATIENCE = Duration.ofMillis(100);

    private final Source source;
    private final Decoding decoding;
    private final MemoryBudget budget;
    private final Runnable dropQueued;
    /** A delivered batch, whose buffers the next one can take over. */
    private final AtomicReference<@Nullable Batch> spare = new AtomicReference<>();

    /** {@code dropQueued} frees the batches that wait for delivery. */
    Batches(Source source, Decoding decoding, MemoryBudget budget, Runnable dropQueued) {
        this.source = source;
        this.decoding = decoding;
        this.budget = budget;
        this.dropQueued = dropQueued;
    }

    Decoding decoding() {
        return decoding;
    }

    MemoryBudget budget() {
        return budget;
    }

    /** Waits a moment for the budget to allow a new batch, and says whether it does. */
    boolean awaitRoom() throws InterruptedException {
        return spare.get() != null || budget.new Lease().acquire(0, PATIENCE);
    }

    Batch empty(Table table) {
        Batch reused = spare.getAndSet(null);
        if (reused != null && reused.table().equals(table)) return reused;
        if (reused != null) reused.release();
        return new Batch(table, decoding, budget.new Lease());
    }

    void recycle(Batch batch) {
        dropSpare();
        batch.clear();
        spare.set(batch);
        if (budget.isWanted()) dropSpare();
    }

    void dropSpare() {
        Batch dropped = spare.getAndSet(null);
        if (dropped != null) dropped.release();
    }

    /** Frees all that a pipeline holds, so that its trouble does not starve the others. */
    void dropAll(Shipment shipment) {
        shipment.dropBatch();
        dropQueued.run();
        dropSpare();
    }

    /** The shipment's batch for this table, with no rows for the messages that are stored or refused as dead letters. */
    Batch of(Shipment shipment, Table table, Set<Place> stored) throws IOException, InterruptedException {
        Batch held = shipment.batch();
        if (held != null && held.table().equals(table) && leavesOut(held, stored, shipment.refused.keySet()))
            return held;
        return reread(
                shipment,
                table,
                stored,
                message -> shipment.refused.isEmpty() ? null : shipment.refused.get(Place.of(message)));
    }

    /** A batch that rejects every message without a stored verdict. The shipment's next batch is read afresh. */
    Batch rejectingAll(Shipment shipment, Table table, Set<Place> stored, String reason)
            throws IOException, InterruptedException {
        Batch batch = reread(shipment, table, stored, message -> reason);
        batch.markSetAside();
        return batch;
    }

    private static boolean leavesOut(Batch batch, Set<Place> stored, Set<Place> refused) {
        if (batch.isSetAside()) return false;
        if (stored.isEmpty() && refused.isEmpty()) return true;
        Set<Place> withoutRows = batch.withoutRows();
        return withoutRows.containsAll(stored) && withoutRows.containsAll(refused);
    }

    private Batch reread(Shipment shipment, Table table, Set<Place> stored, Function<Message, @Nullable String> refusal)
            throws IOException, InterruptedException {
        shipment.dropBatch();
        dropSpare();
        MemoryBudget.Lease lease = budget.new Lease();
        // Waiting while holding memory could leave all pipelines waiting for each other.
        for (Duration wait = Duration.ZERO; !lease.acquire(shipment.footprint(), wait); wait = PATIENCE)
            dropAll(shipment);
        try {
            var batch = new Batch(table, decoding, lease);
            for (Range range : shipment.ranges) {
                long[] next = {range.from()};
                source.reread(range, message -> {
                    // A message that comes twice, or from another batch, would be stored twice.
                    if (message.offset() < next[0] || !range.contains(message.partition(), message.offset()))
                        throw new IllegalStateException(
                                "the source gave " + message.position() + " out of order, or outside " + range);
                    next[0] = message.offset() + 1;
                    if (message.kind() != Message.Kind.DATA) return;
                    String reason = refusal.apply(message);
                    if (!stored.isEmpty() && stored.contains(Place.of(message))) batch.skip(Place.of(message));
                    else if (reason != null) batch.reject(message, reason);
                    else batch.add(message);
                });
            }
            shipment.hold(batch);
            return batch;
        } catch (UncheckedIOException e) {
            lease.resize(0);
            throw requireNonNull(e.getCause());
        } catch (IOException | RuntimeException e) {
            lease.resize(0);
            throw e;
        }
    }
}
