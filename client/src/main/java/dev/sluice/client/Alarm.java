package dev.sluice.client;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** An action that runs at a deadline, unless it is cancelled first. */
final class Alarm {
    private static final ScheduledThreadPoolExecutor CLOCK = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("clickhouse-deadlines").factory());

    static {
        CLOCK.setRemoveOnCancelPolicy(true);
    }

    private final Future<?> scheduled;
    private boolean cancelled;

    Alarm(Duration delay, Runnable action) {
        scheduled = CLOCK.schedule(() -> ring(action), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
    }

    private synchronized void ring(Runnable action) {
        if (!cancelled) action.run();
    }

    /** After this, the action has ended or never starts. A Future alone would let one that has started go on. */
    synchronized void cancel() {
        cancelled = true;
        scheduled.cancel(false);
    }
}
