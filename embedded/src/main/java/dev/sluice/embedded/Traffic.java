package dev.sluice.embedded;

import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What a proxy's connections share: the armed fault, and the byte counts. */
final class Traffic {
    private final AtomicLong toServer = new AtomicLong();
    private final AtomicLong toClient = new AtomicLong();
    private @Nullable Trigger armed;
    private boolean fired;

    AtomicLong forwarded(Direction direction) {
        return direction == Direction.TO_SERVER ? toServer : toClient;
    }

    synchronized void arm(Trigger trigger) {
        armed = trigger;
        fired = false;
    }

    synchronized void disarm() {
        armed = null;
    }

    synchronized boolean fired() {
        return fired;
    }

    /** Shows a chunk to the armed fault before it is forwarded. */
    synchronized Trigger.@Nullable Strike inspect(
            ProxiedConnection connection, Direction direction, byte[] chunk, int length) {
        Trigger.Strike strike = armed == null ? null : armed.inspect(connection, direction, chunk, length);
        if (strike != null) {
            if (strike.fault() == Fault.STALL) {
                connection.stall(direction); // Before fired() can tell, so that a prompt resume() is not missed.
            }
            armed = null;
            fired = true;
        }
        return strike;
    }
}
