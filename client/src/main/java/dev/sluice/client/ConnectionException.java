package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/** No connection could be had, or one broke or timed out. A statement that was already sent may have taken effect. */
public final class ConnectionException extends ClickHouseException {
    private static final long serialVersionUID = 1;

    private final boolean timeout;

    public ConnectionException(String message, boolean timeout, @Nullable Throwable cause) {
        super(message, cause);
        this.timeout = timeout;
    }

    /** Whether the client gave up waiting. */
    public boolean isTimeout() {
        return timeout;
    }
}
