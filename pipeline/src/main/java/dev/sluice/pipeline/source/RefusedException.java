package dev.sluice.pipeline.source;

/** The input, the table or the state folder cannot be used as it is, and trying again will not help. */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public RefusedException(String message) {
        super(message);
    }

    public RefusedException(String message, Throwable cause) {
        super(message, cause);
    }
}
