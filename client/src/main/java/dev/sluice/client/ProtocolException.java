package dev.sluice.client;

/** The server sent something that this client cannot read. A single such value fails when it is fetched. */
public final class ProtocolException extends ClickHouseException {
    private static final long serialVersionUID = 1;

    /** For a value in a reply that its type does not allow. */
    public ProtocolException(String message) {
        super(message, true, null);
    }

    ProtocolException(String message, boolean sent, Throwable cause) {
        super(message, sent, cause);
    }
}
