package dev.sluice.pipeline;

/** A pipeline ended while it was paused. Nothing is lost: a new one on the same source goes on where it stopped. */
public final class GaveUpException extends RuntimeException {
    private static final long serialVersionUID = 1;

    GaveUpException(String message, Exception lastFailure) {
        super(message, lastFailure);
    }
}
