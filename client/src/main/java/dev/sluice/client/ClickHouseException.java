package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/** A failure of the server or of the way to it. */
public abstract sealed class ClickHouseException extends RuntimeException
        permits ConnectionException, ProtocolException, ServerException {
    private static final long serialVersionUID = 1;

    ClickHouseException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
