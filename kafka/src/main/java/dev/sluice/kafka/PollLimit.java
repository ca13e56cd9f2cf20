package dev.sluice.kafka;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Ends a poll once its records take too much memory. Kafka bounds only their number and their compressed size. When a
 * deserializer fails, its client returns the records so far, and offers the same one again in the next poll.
 */
final class PollLimit implements Deserializer<ByteBuffer> {
    private static final long MAX_BYTES = 16 << 20;

    private long bytes;
    private int calls;

    /** Polls a consumer whose keys and values come through this. */
    List<Chunk> poll(KafkaConsumer<ByteBuffer, ByteBuffer> consumer, Duration wait) {
        bytes = 0;
        calls = 0;
        return Chunk.of(consumer.poll(wait));
    }

    @Override
    public ByteBuffer deserialize(String topic, Headers headers, ByteBuffer data) {
        // The first record's key and value always pass, so that each poll gets somewhere.
        if (++calls > 2 && bytes > MAX_BYTES) throw new IllegalStateException("this record is left for the next poll");
        bytes += data.remaining();
        return data;
    }

    @Override
    public ByteBuffer deserialize(String topic, byte[] data) {
        return ByteBuffer.wrap(data);
    }
}
