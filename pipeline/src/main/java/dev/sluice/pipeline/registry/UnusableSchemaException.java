package dev.sluice.pipeline.registry;

/** The registry has answered, and its answer gives no way to read a message. */
final class UnusableSchemaException extends Exception {
    private static final long serialVersionUID = 1;

    /** How far the answer can be trusted to last. */
    enum Certainty {
        /** The schema is there, and schemas never change. */
        FINAL,
        /** No server has it, but all may lag. */
        MISSING_EVERYWHERE,
        /** Some servers lack it, and the others did not answer. */
        MISSING_WHERE_ASKED
    }

    private final Certainty certainty;

    /** {@code why} follows the words "the schema 7". */
    UnusableSchemaException(String why, Certainty certainty) {
        super(why, null, false, false);
        this.certainty = certainty;
    }

    Certainty certainty() {
        return certainty;
    }
}
