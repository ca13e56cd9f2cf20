package dev.sluice.tables.rollup;

/** Work on a rollup could not be done. The message says why, and what to do. */
public final class RollupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    RollupException(String message) {
        super(message);
    }
}
