package dev.sluice.client;

import java.lang.ref.Reference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One statement's hold on a connection, from its request to the end of its reply. */
final class Exchange implements AutoCloseable {
    private final Connection connection;
    private final Cancellation cancellation;
    private final Reply reply;
    private final Loan loan;
    private boolean closed;

    private Exchange(Lender lender, Connection connection, Cancellation cancellation, Reply reply) {
        this.connection = connection;
        this.cancellation = cancellation;
        this.reply = reply;
        loan = new Loan(this, lender, connection, cancellation);
    }

    /** Borrows a connection, and sends the request. */
    static Exchange start(Lender lender, boolean proven, Request request, Listeners listeners, Cancellation stop) {
        var exchange = new Exchange(lender, lender.borrow(stop, proven), stop, new Reply(listeners));
        return exchange.call(connection -> {
            stop.check();
            stop.stopBy(connection::close);
            connection.start(request, exchange.reply);
            // A Cancel would end an insert as if all its rows had come.
            if (!request.text().isInsert()) stop.stopBy(connection::cancel);
            return exchange;
        });
    }

    /** Runs a step on the connection, and lets go of it if the step fails. */
    <T extends @Nullable Object> T call(Function<Connection, T> step) {
        if (closed) throw new IllegalStateException("the statement has ended");
        try {
            T value = step.apply(connection);
            // The reply to a cancelled statement ends like any other.
            if (!connection.isCancelled()) return value;
        } catch (ClickHouseException e) {
            release();
            throw cancellation.isTriggered() ? cancellation.failure(e.wasSent(), e) : e;
        } catch (RuntimeException | Error e) {
            release();
            throw e;
        } finally {
            Reference.reachabilityFence(this);
        }
        close();
        throw cancellation.failure(true, null);
    }

    /** What the server has reported so far. */
    Summary summary() {
        return reply.summary();
    }

    Reply reply() {
        return reply;
    }

    /** Stops the statement, from any thread. */
    void cancel() {
        cancellation.cancel();
    }

    /** Stops the statement if its reply has not ended, and lets go of the connection. */
    @Override
    public void close() {
        if (closed) return;
        try {
            if (connection.isReplying()) {
                cancellation.cancel();
                connection.drain();
            }
        } finally {
            release();
            Reference.reachabilityFence(this);
        }
    }

    private void release() {
        closed = true;
        loan.end();
    }
}
