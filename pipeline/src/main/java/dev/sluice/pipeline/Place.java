package dev.sluice.pipeline;

import dev.sluice.pipeline.source.Message;

/** Where a message is in its source. */
record Place(String partition, long offset) {
    static Place of(Message message) {
        return new Place(message.partition(), message.offset());
    }
}
