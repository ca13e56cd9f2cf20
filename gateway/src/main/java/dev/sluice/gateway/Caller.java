package dev.sluice.gateway;

import dev.sluice.gateway.dialect.RequestHead;
import org.jspecify.annotations.Nullable;

/** One connection, and how long the gateway has been waiting for it. It belongs to the event loop. */
final class Caller {
    /** A body that arrives at 16 KiB a second or faster never runs out of time. */
    private static final long NANOS_PER_BYTE = 1_000_000_000 / (16 << 10);

    /** The last POST's, since the next one most likely says the same. */
    @Nullable
    RequestHead head;

    private long since = System.nanoTime();
    private boolean awaited = true;

    /** The gateway now waits for this connection: for a request's head, or for its body. */
    void await() {
        since = System.nanoTime();
        awaited = true;
    }

    void received(int bytes) {
        since = Math.min(System.nanoTime(), since + bytes * NANOS_PER_BYTE);
    }

    /** The connection now waits for the gateway, which may take any time. */
    void serve() {
        awaited = false;
    }

    boolean isLate(long patienceNanos) {
        return awaited && System.nanoTime() - since > patienceNanos;
    }
}
