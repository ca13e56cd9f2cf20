package dev.sluice.pipeline.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** A message, seen in place: a source may reuse both this object and its bytes for the next one. */
public interface Message {
    /** A larger message is a dead letter. */
    int MAX_BYTES = 16 << 20;

    /** The most that a dead letter keeps of a message. */
    int MAX_KEPT_BYTES = 32 << 20;

    /** What stands at an offset. Only data becomes rows or a dead letter; the others just let the checkpoint move on. */
    enum Kind {
        DATA,
        /** A key without a value, which is counted. */
        TOMBSTONE,
        /** Nothing that a sender wrote, as with the end of a transaction. */
        FILLER
    }

    static Message of(String partition, long offset, byte[] bytes) {
        return new WholeMessage(partition, offset, bytes);
    }

    String partition();

    /** Not negative, and higher for each later message of the partition. There may be gaps. */
    long offset();

    /** The array that holds the message, from {@link #start} for {@link #length} bytes. */
    byte[] array();

    int start();

    int length();

    default Kind kind() {
        return Kind.DATA;
    }

    /** The topic, key and the like, if the source has them. */
    default @Nullable Envelope envelope() {
        return null;
    }

    /** Whether an earlier delivery may have stored it. If it becomes a dead letter, that is unsure. */
    default boolean isInDoubt() {
        return false;
    }

    /** Why it must become a dead letter whatever its bytes are, or null. */
    default @Nullable String refusal() {
        return null;
    }

    /** Where a person would find the message. */
    default String position() {
        return partition() + "@" + offset();
    }

    /** The message as UTF-8 text. */
    default String text() {
        return new String(array(), start(), length(), UTF_8);
    }
}
