package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/**
 * No connection could be had, or one broke, or the client stopped waiting. If the statement {@linkplain #wasSent() was
 * sent}, its outcome is unknown.
 */
public final class ConnectionException extends ClickHouseException {
    private static final long serialVersionUID = 1;

    enum Kind {
        BROKEN,
        TIMED_OUT,
        CANCELLED
    }

    private final Kind kind;

    /** A failure after which the statement's outcome is unknown. */
    public ConnectionException(String message, boolean timeout, @Nullable Throwable cause) {
        this(message, timeout ? Kind.TIMED_OUT : Kind.BROKEN, true, cause);
    }

    ConnectionException(String message, Kind kind, boolean sent, @Nullable Throwable cause) {
        super(message, sent, cause);
        this.kind = kind;
    }

    /** Whether a time limit ran out. */
    public boolean isTimeout() {
        return kind == Kind.TIMED_OUT;
    }

    /** Whether {@code cancel()} or an interrupt stopped the statement. An interrupted thread stays interrupted. */
    public boolean isCancelled() {
        return kind == Kind.CANCELLED;
    }

    Kind kind() {
        return kind;
    }
}
