package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.json.JsonCursor;

/** Reads the value that comes next. One that does not fit is an {@link IllegalArgumentException} with the cause. */
@FunctionalInterface
interface ValueDecoder {
    void read(JsonCursor in);
}
