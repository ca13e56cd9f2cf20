package dev.sluice.client;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One server and its circuit breaker. After a few connects in a row have failed, the host rests: it is tried only if
 * no other answers, and then by one caller at a time, whose failure the others share.
 */
final class Host {
    private static final int FAILURES_TO_TRIP = 3;
    private static final long REST_NANOS = Duration.ofSeconds(5).toNanos();

    private final Endpoint endpoint;
    private final ClientOptions options;
    private final AtomicInteger failuresInARow = new AtomicInteger();
    private final AtomicLong restsUntilNanos = new AtomicLong();
    private final Slots probe = new Slots(1);
    private volatile @Nullable ConnectionException lastFailure;

    Host(Endpoint endpoint, ClientOptions options) {
        this.endpoint = endpoint;
        this.options = options;
    }

    boolean isTripped() {
        return failuresInARow.get() >= FAILURES_TO_TRIP;
    }

    /** Whether the caller should try this host in its turn. At the end of each rest, one caller is told to. */
    boolean claimTurn() {
        if (!isTripped()) return true;
        long now = System.nanoTime();
        long until = restsUntilNanos.get();
        return now - until >= 0 && restsUntilNanos.compareAndSet(until, now + REST_NANOS);
    }

    @SuppressWarnings("ReferenceEquality") // Each failure is an object of its own.
    Connection open(Cancellation cancellation) {
        if (!isTripped()) return connect(cancellation);
        ConnectionException known = lastFailure;
        boolean probing = probe.take(options.connectTimeout(), cancellation);
        try {
            ConnectionException latest = lastFailure;
            if (isTripped() && latest != null) {
                if (!probing || latest != known) throw latest;
                return connect(cancellation);
            }
        } finally {
            if (probing) probe.release();
        }
        return connect(cancellation);
    }

    private Connection connect(Cancellation cancellation) {
        try {
            Connection connection = Connection.open(endpoint, options, cancellation);
            failuresInARow.set(0);
            return connection;
        } catch (ConnectionException e) {
            cancellation.check(); // A caller who gave up says nothing about the host.
            lastFailure = e;
            restsUntilNanos.set(System.nanoTime() + REST_NANOS);
            failuresInARow.updateAndGet(count -> Math.min(count + 1, FAILURES_TO_TRIP));
            throw e;
        }
    }

    @Override
    public String toString() {
        return endpoint.toString();
    }
}
