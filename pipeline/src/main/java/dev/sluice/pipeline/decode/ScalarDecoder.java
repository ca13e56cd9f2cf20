package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.json.JsonCursor;
import dev.sluice.pipeline.json.Scalar;

/** Appends a plain value: a string, a number or a word, the key of a map, or the text of an object or an array. */
abstract class ScalarDecoder implements ValueDecoder {
    @Override
    public final void read(JsonCursor in) {
        take(in.value());
    }

    /** Bytes are never parsed: the byte 49 is more likely a number of its own than the text "1". */
    final void take(Scalar value) {
        if (value.is(Scalar.Kind.BYTES) && !takesBytes())
            throw new IllegalArgumentException("bytes fit only a String or a FixedString");
        append(value);
    }

    boolean takesBytes() {
        return false;
    }

    abstract void append(Scalar value);
}
