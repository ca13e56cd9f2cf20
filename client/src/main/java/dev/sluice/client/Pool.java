package dev.sluice.client;

import dev.sluice.client.ClientOptions.PoolLimits;
import dev.sluice.client.ConnectionException.Kind;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections as they are needed, and lends the one used last. Only the holder of a slot opens one, and only if
 * none is idle or the minimum is not reached, so there are never more connections than slots.
 */
final class Pool implements Lender, AutoCloseable {
    private static final long PING_AFTER_NANOS = Duration.ofSeconds(1).toNanos();
    private static final Duration UPKEEP_PERIOD = Duration.ofSeconds(1);

    private record Idle(Connection connection, long sinceNanos) {}

    private final PoolLimits limits;
    private final Retries retries;
    private final Hosts hosts;
    private final Slots slots;
    private final RecordStatements recordStatements = new RecordStatements();
    private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();
    private final AtomicLong opened = new AtomicLong();
    private final AtomicLong connectFailures = new AtomicLong();
    private final AtomicLong acquireTimeouts = new AtomicLong();
    private final Thread keeper = Thread.ofVirtual().name("clickhouse-pool").unstarted(this::keepUntilClosed);
    private volatile @Nullable RuntimeException lastConnectFailure;
    private volatile boolean closed;

    Pool(ClientOptions options) {
        limits = options.pool();
        retries = options.retries();
        hosts = new Hosts(options);
        slots = new Slots(limits.max());
        keeper.start();
    }

    @Override
    public Connection borrow(Cancellation cancellation, boolean proven) {
        checkOpen();
        if (!slots.take(limits.acquireTimeout(), cancellation)) throw exhausted();
        try {
            checkOpen();
            for (Idle next = idle.poll(); next != null; next = idle.poll()) {
                Connection connection = next.connection();
                long now = System.nanoTime();
                boolean trusted = !proven && !connection.isDoubtful() && now - next.sinceNanos() < PING_AFTER_NANOS;
                if (!isTooOld(connection, now) && (trusted || connection.answersPing(cancellation))) return connection;
                connection.close();
                cancellation.check();
            }
            return open(cancellation);
        } catch (RuntimeException | Error e) {
            slots.release();
            throw e;
        }
    }

    @Override
    public void giveBack(Connection connection) {
        if (connection.isReusable()) idle.push(new Idle(connection, System.nanoTime()));
        else connection.close();
        slots.release();
        if (closed) closeIdle();
    }

    @Override
    public Retries retries() {
        return retries;
    }

    @Override
    public RecordStatements recordStatements() {
        return recordStatements;
    }

    PoolStats stats() {
        Slots.Usage usage = slots.usage();
        return new PoolStats(
                usage.taken(),
                idle.size(),
                usage.waiting(),
                opened.get(),
                connectFailures.get(),
                acquireTimeouts.get(),
                hosts.tripped());
    }

    private void checkOpen() {
        if (closed) throw new IllegalStateException("the client is closed");
    }

    private ConnectionException exhausted() {
        acquireTimeouts.incrementAndGet();
        RuntimeException failure = lastConnectFailure;
        String advice = failure == null
                ? "close each result and session, or raise pool_size"
                : "the last try to connect failed: " + failure.getMessage();
        return new ConnectionException(
                "no connection came free in %d ms: all %d are in use and %d more callers wait; %s"
                        .formatted(
                                limits.acquireTimeout().toMillis(),
                                limits.max(),
                                slots.usage().waiting(),
                                advice),
                Kind.TIMED_OUT,
                false,
                failure);
    }

    private Connection open(Cancellation cancellation) {
        try {
            Connection connection = hosts.open(cancellation);
            opened.incrementAndGet();
            lastConnectFailure = null;
            return connection;
        } catch (RuntimeException e) {
            cancellation.check();
            connectFailures.incrementAndGet();
            lastConnectFailure = e;
            throw e;
        }
    }

    /** Each connection gets up to an eighth less than the limit, so that those opened together do not end together. */
    private boolean isTooOld(Connection connection, long nowNanos) {
        long limit = limits.maxLifetime().toNanos();
        return nowNanos - connection.openedAtNanos() > limit - limit / 1024 * (connection.hashCode() & 127);
    }

    private void keepUntilClosed() {
        try {
            while (!closed) {
                retire();
                warm();
                Thread.sleep(UPKEEP_PERIOD);
            }
        } catch (InterruptedException ignored) {
            // The pool is closed.
        }
    }

    private void retire() {
        long now = System.nanoTime();
        for (Idle next : idle.reversed()) {
            boolean spare = now - next.sinceNanos() > limits.idleTimeout().toNanos() && size() > limits.min();
            if ((spare || isTooOld(next.connection(), now)) && idle.removeLastOccurrence(next))
                next.connection().close();
        }
    }

    private void warm() {
        var never = new Cancellation(null);
        try {
            // A connection that breaks at once must not make this spin.
            for (int missing = limits.min() - size(); missing > 0 && slots.take(Duration.ZERO, never); missing--) {
                try {
                    if (size() <= limits.min()) idle.push(new Idle(open(never), System.nanoTime()));
                } finally {
                    slots.release();
                }
            }
        } catch (RuntimeException ignored) {
            // It is counted and tried again, and a statement that meets the same failure reports it.
        }
        if (closed) closeIdle();
    }

    private int size() {
        return slots.usage().taken() + idle.size();
    }

    private void closeIdle() {
        for (Idle next = idle.poll(); next != null; next = idle.poll())
            next.connection().close();
    }

    @Override
    public void close() {
        closed = true;
        keeper.interrupt();
        closeIdle();
    }
}
