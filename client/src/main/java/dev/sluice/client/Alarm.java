package dev.sluice.client;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** An action that runs at a deadline, unless it is cancelled first. All share one thread, so none may block. */
final class Alarm {
    private static final ScheduledThreadPoolExecutor CLOCK = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("clickhouse-deadlines").factory());

    static {
        CLOCK.setRemoveOnCancelPolicy(true);
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final Future<?> scheduled;
    private boolean cancelled;

    Alarm(Duration delay, Runnable action) {
        scheduled = CLOCK.schedule(() -> ring(action), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
    }

    private void ring(Runnable action) {
        lock.lock();
        try {
            if (!cancelled) action.run();
        } finally {
            lock.unlock();
        }
    }

    /** After this, the action has ended or never starts. A Future alone would let one that has started go on. */
    void cancel() {
        lock.lock();
        try {
            cancelled = true;
        } finally {
            lock.unlock();
        }
        scheduled.cancel(false);
    }
}
