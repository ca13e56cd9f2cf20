package dev.sluice.pipeline;

/** Delivery cannot go on yet, for a reason that should pass. */
final class WaitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    WaitException(String reason) {
        super(reason);
    }
}
