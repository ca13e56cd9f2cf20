package dev.sluice.gateway;

import java.util.concurrent.atomic.LongAdder;

/** Counts the requests in ClickHouse's dialect since the start. Any thread may read it. */
public final class Traffic {
    final LongAdder accepted = new LongAdder();
    final LongAdder duplicates = new LongAdder();
    final LongAdder refused = new LongAdder();
    final LongAdder deferred = new LongAdder();
    final LongAdder forwarded = new LongAdder();
    final LongAdder unqueued = new LongAdder();

    Traffic() {}

    /** Inserts that were answered 200 from the queue, duplicates included. */
    public long accepted() {
        return accepted.sum();
    }

    /** Inserts whose token had been seen before. */
    public long duplicates() {
        return duplicates.sum();
    }

    /** Requests that the gateway answered with an error other than 503. */
    public long refused() {
        return refused.sum();
    }

    /** Requests that it answered 503. */
    public long deferred() {
        return deferred.sum();
    }

    /** Requests that went on to ClickHouse. */
    public long forwarded() {
        return forwarded.sum();
    }

    /** Of those, the ones that could not be queued, although they are or may be inserts. */
    public long unqueued() {
        return unqueued.sum();
    }
}
