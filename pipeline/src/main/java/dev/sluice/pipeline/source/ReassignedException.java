package dev.sluice.pipeline.source;

/** A source's partitions have changed hands. The pipeline drops what it has read, and starts again from the checkpoints. */
public final class ReassignedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ReassignedException(String message) {
        super(message);
    }
}
