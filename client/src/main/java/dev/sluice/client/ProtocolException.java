package dev.sluice.client;

/** The server sent something that this client cannot read. */
public final class ProtocolException extends ClickHouseException {
    private static final long serialVersionUID = 1;

    ProtocolException(String message, boolean sent, Throwable cause) {
        super(message, sent, cause);
    }
}
