package dev.sluice.client;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Opens connections as they are needed, up to a limit, and lends the one used last. */
final class Pool implements Lender, AutoCloseable {
    private final ClientOptions options;
    private final Semaphore slots;
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    Pool(ClientOptions options) {
        this.options = options;
        slots = new Semaphore(options.poolSize(), true);
    }

    @Override
    public Connection borrow() {
        if (closed) throw new IllegalStateException("the client is closed");
        takeSlot();
        try {
            for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
                if (connection.isAlive()) return connection;
            }
            return open();
        } catch (RuntimeException | Error e) {
            slots.release();
            throw e;
        }
    }

    @Override
    public void giveBack(Connection connection) {
        if (connection.isReusable()) idle.push(connection);
        else connection.close();
        slots.release();
        if (closed) close();
    }

    private void takeSlot() {
        try {
            if (slots.tryAcquire(options.acquireTimeout().toNanos(), TimeUnit.NANOSECONDS)) return;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ConnectionException("interrupted while waiting for a connection", false, e);
        }
        throw new ConnectionException(
                "no connection came free in %d s: all %d are in use and %d more callers wait; close each result, or raise pool_size"
                        .formatted(options.acquireTimeout().toSeconds(), options.poolSize(), slots.getQueueLength()),
                true,
                null);
    }

    private Connection open() {
        List<ConnectionException> failures = new ArrayList<>();
        for (Endpoint endpoint : options.endpoints()) {
            try {
                return Connection.open(endpoint, options);
            } catch (ConnectionException e) {
                failures.add(e);
            }
        }
        String message = failures.stream().map(Throwable::getMessage).collect(joining("; "));
        throw new ConnectionException(message, failures.getLast().isTimeout(), failures.getLast());
    }

    @Override
    public void close() {
        closed = true;
        for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) connection.close();
    }
}
