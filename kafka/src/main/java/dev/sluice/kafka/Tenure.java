package dev.sluice.kafka;

import dev.sluice.pipeline.source.ReassignedException;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One unbroken hold on some partitions, within one generation of the group, and the records fetched under it. The polling
 * thread fills it, and the pipeline's threads empty it.
 */
final class Tenure {
    /** Enough to bridge the pauses of the polling thread, and little enough to die young. */
    private static final long BACKLOG_BYTES = 3 << 20;

    private enum State {
        HELD,
        /** The group is waiting for the partitions. A batch that is announced may still be acknowledged. */
        ENDING,
        OVER
    }

    private record Entry(Fetched fetched, long footprint) {}

    final Set<TopicPartition> partitions;
    final Lag lag;
    private final Runnable onRoom;
    private final BlockingQueue<Entry> backlog = new LinkedBlockingQueue<>();
    private final AtomicLong footprint = new AtomicLong();
    private volatile State state = State.HELD;
    private volatile boolean reading;
    private volatile boolean midBatch;

    /** {@code onRoom} is told when a full backlog can take records again. */
    Tenure(Collection<TopicPartition> partitions, Runnable onRoom) {
        this.partitions = Set.copyOf(partitions);
        lag = new Lag(this.partitions);
        this.onRoom = onRoom;
    }

    boolean isHeld() {
        return state == State.HELD;
    }

    boolean isOver() {
        return state == State.OVER;
    }

    void beginToEnd() {
        if (isHeld()) state = State.ENDING;
    }

    void end() {
        state = State.OVER;
        backlog.clear();
    }

    static ReassignedException ended() {
        return new ReassignedException("the consumer group has rebalanced");
    }

    /** Whether a batch is announced, and the pipeline is still on its way to acknowledging it. */
    boolean isMidBatch() {
        return midBatch;
    }

    void setMidBatch(boolean value) {
        midBatch = value;
    }

    /** Whether each partition has a position to fetch from. */
    void setReading(boolean value) {
        reading = value;
    }

    boolean wantsRecords() {
        return reading && isHeld() && footprint.get() < BACKLOG_BYTES;
    }

    void add(Fetched fetched) {
        long bytes = fetched instanceof Chunk chunk ? chunk.footprint() : 0;
        footprint.addAndGet(bytes);
        backlog.add(new Entry(fetched, bytes));
    }

    @Nullable
    Fetched take(Duration wait) throws InterruptedException {
        Entry entry = backlog.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        if (entry == null) return null;
        long left = footprint.addAndGet(-entry.footprint);
        if (left < BACKLOG_BYTES / 2 && left + entry.footprint >= BACKLOG_BYTES / 2) onRoom.run();
        return entry.fetched;
    }
}
