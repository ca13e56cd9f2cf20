package dev.sluice.pipeline.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a broker keeps beside a message's bytes. It must be the same whenever the message is read. */
public interface Envelope {
    /** A header, whose name may repeat. */
    @SuppressWarnings("ArrayRecordComponent") // Headers are never compared.
    record Header(String name, byte @Nullable [] value) {}

    String topic();

    /** The partition's number within its topic. */
    int partitionNumber();

    /** Milliseconds since 1970, or a negative number if the message has no time. */
    long timestamp();

    byte @Nullable [] key();

    /** The headers, in the order in which they were added. */
    List<Header> headers();
}
