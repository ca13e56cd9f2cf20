package dev.sluice.pipeline;

/** What a pipeline promises for each message. */
public enum Guarantee {
    /** It ends in the table once, or in the dead letters. */
    EXACTLY_ONCE,
    /** A batch in doubt is sent again, and may be stored twice. Any table will do. */
    AT_LEAST_ONCE,
    /** As the first, on any table. Where the table cannot prove a batch's fate, its messages are set aside as unsure. */
    ONCE_OR_UNSURE
}
