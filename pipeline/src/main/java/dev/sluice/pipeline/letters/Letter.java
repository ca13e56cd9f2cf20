package dev.sluice.pipeline.letters;

import dev.sluice.pipeline.source.Envelope;
import dev.sluice.pipeline.source.Message;
import org.jspecify.annotations.Nullable;

/** A dead letter as a message again. It keeps its place in its first source, and so does its next letter if it fails again. */
@SuppressWarnings("ArrayRecordComponent") // Letters are never compared.
record Letter(
        String partition,
        long offset,
        String position,
        byte[] array,
        boolean isInDoubt,
        @Nullable Envelope envelope,
        @Nullable String refusal)
        implements Message {
    @Override
    public int start() {
        return 0;
    }

    @Override
    public int length() {
        return array.length;
    }
}
