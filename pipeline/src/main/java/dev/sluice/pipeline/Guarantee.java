package dev.sluice.pipeline;

/** What a pipeline promises for each message. */
public enum Guarantee {
    /** It ends in the table once, or in the dead letters. */
    EXACTLY_ONCE,
    /** A batch in doubt is sent again, and may be stored twice. Any table will do. */
    AT_LEAST_ONCE
}
