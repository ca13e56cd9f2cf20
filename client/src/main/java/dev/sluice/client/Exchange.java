package dev.sluice.client;

import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One statement's hold on a connection, from its request to the end of its reply. */
final class Exchange implements AutoCloseable {
    private final Lender lender;
    private final Connection connection;
    private final @Nullable Alarm alarm;
    private boolean closed;

    Exchange(Lender lender, @Nullable Duration timeout) {
        this.lender = lender;
        connection = lender.borrow();
        alarm = timeout == null ? null : connection.closeAfter(timeout);
    }

    /** Runs a step on the connection, and lets go of it if the step fails. */
    <T extends @Nullable Object> T call(Function<Connection, T> step) {
        if (closed) throw new IllegalStateException("the statement has ended");
        try {
            return step.apply(connection);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Lets go of the connection. If the reply has not ended, the socket is closed, which stops the statement. */
    @Override
    public void close() {
        if (closed) return;
        closed = true;
        if (alarm != null) alarm.cancel();
        if (connection.isReplying()) connection.close();
        lender.giveBack(connection);
    }
}
