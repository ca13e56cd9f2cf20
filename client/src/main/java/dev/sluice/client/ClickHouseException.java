package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/** A failure of the server or of the way to it. */
public abstract sealed class ClickHouseException extends RuntimeException
        permits ConnectionException, ProtocolException, ServerException, UnknownOutcomeException {
    private static final long serialVersionUID = 1;

    private final boolean sent;

    ClickHouseException(String message, boolean sent, @Nullable Throwable cause) {
        super(message, cause);
        this.sent = sent;
    }

    /**
     * Whether the statement may have taken effect, in whole or in part. If not, it never left the client, and running it
     * again is safe.
     */
    public final boolean wasSent() {
        return sent;
    }
}
