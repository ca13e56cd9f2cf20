package dev.sluice.client;

import dev.sluice.client.ConnectionException.Kind;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The means to stop one run of a statement, from any thread or at its time-out. The thread that runs the statement says
 * at each stage how that stage is stopped.
 */
final class Cancellation {
    private final ReentrantLock lock = new ReentrantLock();
    private final @Nullable Duration timeout;
    private final long startNanos;
    private volatile @Nullable Kind reason;
    private @Nullable Runnable stop;
    private @Nullable Alarm alarm;

    Cancellation(@Nullable Duration timeout) {
        this(timeout, System.nanoTime());
    }

    Cancellation(@Nullable Duration timeout, long startNanos) {
        this.timeout = timeout;
        this.startNanos = startNanos;
    }

    void cancel() {
        trigger(Kind.CANCELLED);
    }

    private void trigger(Kind why) {
        lock.lock();
        try {
            if (reason != null) return;
            reason = why;
            if (stop != null) stop.run();
        } finally {
            lock.unlock();
        }
    }

    /** Says how to stop the stage that begins now. After this, the last stage's action has ended or never starts. */
    void stopBy(@Nullable Runnable action) {
        lock.lock();
        try {
            stop = action;
            if (reason != null && action != null) action.run();
        } finally {
            lock.unlock();
        }
    }

    /** Starts to watch the time-out, which counts from the start. */
    void arm() {
        if (timeout == null) return;
        // Stopping may write to a socket, which the alarm's own thread must not wait for.
        alarm = new Alarm(
                timeout.minusNanos(System.nanoTime() - startNanos),
                () -> Thread.startVirtualThread(() -> trigger(Kind.TIMED_OUT)));
    }

    /** Lets go of the timer, and of whatever the last stage used. */
    void disarm() {
        stopBy(null);
        if (alarm != null) alarm.cancel();
    }

    /** Waits until the latch opens, the limit passes or the caller gives up. Giving up opens the latch. */
    void await(CountDownLatch latch, Duration limit) {
        stopBy(latch::countDown);
        try {
            var unused = latch.await(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    boolean isTriggered() {
        return reason != null;
    }

    /** Throws if the caller has given up on a statement that is not sent yet. */
    void check() {
        if (isTriggered() || Thread.currentThread().isInterrupted()) throw failure(false, null);
    }

    ConnectionException failure(boolean sent, @Nullable Throwable cause) {
        Kind why = reason;
        String what = why == Kind.TIMED_OUT && timeout != null
                ? "did not finish within " + timeout.toMillis() + " ms"
                : why == null ? "was interrupted" : "was cancelled";
        return new ConnectionException(
                "the statement " + what + (sent ? "" : ", and was never sent"),
                why == null ? Kind.CANCELLED : why,
                sent,
                cause);
    }
}
