package dev.sluice.pipeline;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.Source;
import dev.sluice.tables.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reads a source and decodes its messages until a limit cuts the batch. */
final class Cutter {
    /** The longest that a stop can go unnoticed. */
    private static final Duration POLL = Duration.ofMillis(50);
    /** Sizes and the clock are looked at after this many messages or bytes. */
    private static final int CHECK_MESSAGES = 512;

    private static final int CHECK_BYTES = 128 << 10;

    /** One source partition's part in the cut. */
    private static final class Share {
        final String partition;
        final Batch batch;
        final long from;
        long end;
        int tombstones;

        Share(String partition, Batch batch, long from) {
            this.from = from;
            end = from;
            this.partition = partition;
            this.batch = batch;
        }
    }

    private final Source source;
    private final Batches batches;
    private final BatchLimits limits;
    private final Map<String, Long> nextOffsets;
    private final Map<String, Share> shares = new LinkedHashMap<>();
    private final List<Batch> open = new ArrayList<>();
    private @Nullable Share current;
    /** A message that was read, but could not be decoded yet. */
    private @Nullable Message postponed;

    private long deadline;
    private int count;

    Cutter(Source source, Batches batches, BatchLimits limits, Map<String, Long> offsets) {
        this.source = source;
        this.batches = batches;
        this.limits = limits;
        nextOffsets = new HashMap<>(offsets);
    }

    /**
     * The next cut: one shipment or, for a table without the marker, one for each source partition. It is empty if nothing
     * came for a moment, or there was no memory. After an exception, the next call goes on with the same cut.
     */
    List<Shipment> cut(Table table, BooleanSupplier stopping) throws IOException, InterruptedException {
        if (open.isEmpty() && !batches.awaitRoom()) return List.of();
        try {
            while (!stopping.getAsBoolean() && fill(table) && !isFull()) {}
        } catch (IOException e) {
            // What is decoded need not wait for a failure that may last. The next cut meets it again.
            if (count == 0) throw e;
        }
        if (open.isEmpty()) batches.dropSpare();
        return close();
    }

    boolean isExhausted() {
        return postponed == null && source.isExhausted();
    }

    /** Adds messages until it is time to look at the limits, and says whether more may come for this cut. */
    private boolean fill(Table table) throws IOException, InterruptedException {
        int bytes = 0;
        for (int messages = 0; messages < CHECK_MESSAGES && bytes < CHECK_BYTES && count < limits.rows(); messages++) {
            Message message = postponed == null ? source.next(Duration.ZERO) : resume(postponed);
            if (message == null) return awaitMessage(table);
            add(message, table);
            bytes += message.length();
        }
        return true;
    }

    private Message resume(Message message) {
        source.checkAssignment();
        return message;
    }

    private boolean awaitMessage(Table table) throws IOException, InterruptedException {
        long nanos = open.isEmpty() ? POLL.toNanos() : Math.clamp(deadline - System.nanoTime(), 0, POLL.toNanos());
        Message message = source.isExhausted() ? null : source.next(Duration.ofNanos(nanos));
        if (message != null) add(message, table);
        return !open.isEmpty() && !source.isExhausted();
    }

    private void add(Message message, Table table) throws IOException {
        Share share = current;
        if (share == null || !share.partition.equals(message.partition())) {
            share = shares.computeIfAbsent(message.partition(), partition -> startShare(partition, table));
            current = share;
        }
        if (message.offset() < share.end)
            throw new IllegalStateException("the source gave " + message.position() + " out of order");
        int before = share.batch.rows().size();
        try {
            if (message.kind() == Message.Kind.DATA) share.batch.add(message);
        } catch (UncheckedIOException e) {
            postponed = message;
            throw requireNonNull(e.getCause());
        }
        postponed = null;
        if (message.kind() == Message.Kind.TOMBSTONE) share.tombstones++;
        share.end = message.offset() + 1;
        count += Math.max(1, share.batch.rows().size() - before);
    }

    private Share startShare(String partition, Table table) {
        if (open.isEmpty()) deadline = System.nanoTime() + limits.maxWait().toNanos();
        // Without the marker only a worker that holds a whole batch can settle it, and partitions can change hands.
        if (open.isEmpty() || !open.getFirst().table().hasMarker())
            open.add(batches.empty(open.isEmpty() ? table : open.getFirst().table()));
        return new Share(partition, open.getLast(), nextOffsets.getOrDefault(partition, 0L));
    }

    private boolean isFull() {
        long bytes = 0;
        for (Batch batch : open) {
            batch.account();
            bytes += batch.byteSize();
        }
        return count >= limits.rows()
                || bytes >= limits.bytes()
                || batches.budget().isSpent()
                || System.nanoTime() - deadline >= 0;
    }

    private List<Shipment> close() {
        Map<Batch, List<Share>> byBatch = new LinkedHashMap<>();
        for (Share share : shares.values()) {
            // A share whose only message is postponed has nothing in it.
            if (share.end > share.from)
                byBatch.computeIfAbsent(share.batch, batch -> new ArrayList<>()).add(share);
            nextOffsets.put(share.partition, share.end);
        }
        open.stream().filter(batch -> !byBatch.containsKey(batch)).forEach(Batch::release);
        shares.clear();
        open.clear();
        current = null;
        count = 0;
        return byBatch.values().stream().map(Cutter::shipment).toList();
    }

    private static Shipment shipment(List<Share> shares) {
        return new Shipment(
                shares.stream()
                        .map(share -> new Range(share.partition, share.from, share.end))
                        .toList(),
                shares.getFirst().batch,
                shares.stream().mapToInt(share -> share.tombstones).sum());
    }

    /** Frees the batches of an unfinished cut. */
    void release() {
        open.forEach(Batch::release);
    }
}
