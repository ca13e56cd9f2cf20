package dev.sluice.pipeline.letters;

import dev.sluice.pipeline.source.Envelope;
import java.io.IOException;
import java.util.Optional;

/** Fetches what a dead letter does not keep: its message's key, headers and time. Any thread may call it. */
public interface Envelopes {
    /** Empty unless the source still has a message with these very bytes at that place. */
    Optional<Envelope> find(String partition, long offset, byte[] bytes) throws IOException;
}
