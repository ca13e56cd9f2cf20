package dev.sluice.gateway.dialect;

/** Says why a request cannot wait in the queue. ClickHouse must answer it itself. */
public final class NotQueueableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NotQueueableException(String reason) {
        super(reason, null, false, false);
    }
}
