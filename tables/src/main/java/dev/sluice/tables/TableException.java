package dev.sluice.tables;

/** A job on a table could not be done, or not be proved done. The message says what to do. */
public final class TableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public TableException(String message) {
        super(message);
    }
}
