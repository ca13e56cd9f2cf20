package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.json.JsonScanner;
import dev.sluice.pipeline.json.Scalar;

/** Appends a value that is given as text: a JSON string, number or word, or the key of a map. */
abstract class ScalarDecoder implements ValueDecoder {
    @Override
    public final void read(JsonScanner in) {
        append(in.value());
    }

    abstract void append(Scalar value);
}
