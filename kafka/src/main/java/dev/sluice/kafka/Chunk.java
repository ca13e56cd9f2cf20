package dev.sluice.kafka;

import dev.sluice.pipeline.source.Envelope;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A run of one partition's records, packed into arrays while they are still in the polling thread's cache. Kafka's many
 * small objects then die young, and the decoder reads memory in order.
 */
final class Chunk implements Fetched {
    /** The length of a key or a value that is null. */
    static final int ABSENT = -1;

    private static final int USUAL_BYTES = 128 << 10;
    private static final int BYTES_A_RECORD = 32;
    private static final int BYTES_A_HEADER = 150;

    final TopicPartition partition;
    /** The offset after these records. It is higher than they suggest if markers or aborted records follow. */
    final long next;
    /** Each record's key, then its value. */
    final byte[] bytes;

    final int[] keyLengths;
    final int[] valueLengths;
    final long[] offsets;
    final long[] timestamps;
    final List<List<Envelope.Header>> headers;
    private long footprint;

    private Chunk(TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, int size, long next) {
        this.partition = partition;
        this.next = next;
        bytes = new byte[size];
        keyLengths = new int[records.size()];
        valueLengths = new int[records.size()];
        offsets = new long[records.size()];
        timestamps = new long[records.size()];
        headers = new ArrayList<>(records.size());
        footprint = size + BYTES_A_RECORD * (records.size() + 10L);
        var out = ByteBuffer.wrap(bytes);
        for (int i = 0; i < records.size(); i++) {
            ConsumerRecord<ByteBuffer, ByteBuffer> record = records.get(i);
            keyLengths[i] = copy(record.key(), out);
            valueLengths[i] = copy(record.value(), out);
            offsets[i] = record.offset();
            timestamps[i] = record.timestamp();
            headers.add(copy(record.headers().toArray()));
        }
    }

    static Chunk empty(TopicPartition partition, long next) {
        return new Chunk(partition, List.of(), 0, next);
    }

    static List<Chunk> of(ConsumerRecords<ByteBuffer, ByteBuffer> polled) {
        List<Chunk> chunks = new ArrayList<>();
        polled.nextOffsets().forEach((partition, next) -> {
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = polled.records(partition);
            int first = 0;
            int size = 0;
            for (int i = 0; i < records.size(); i++) {
                ConsumerRecord<ByteBuffer, ByteBuffer> record = records.get(i);
                if (size >= USUAL_BYTES) {
                    chunks.add(new Chunk(partition, records.subList(first, i), size, record.offset()));
                    first = i;
                    size = 0;
                }
                size += Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
            }
            chunks.add(new Chunk(partition, records.subList(first, records.size()), size, next.offset()));
        });
        return chunks;
    }

    private static int copy(@Nullable ByteBuffer from, ByteBuffer to) {
        if (from == null) return ABSENT;
        int length = from.remaining();
        to.put(from);
        return length;
    }

    private List<Envelope.Header> copy(Header[] given) {
        if (given.length == 0) return List.of();
        List<Envelope.Header> copies = new ArrayList<>(given.length);
        for (Header header : given) {
            byte[] value = header.value();
            copies.add(new Envelope.Header(header.key(), value));
            footprint += BYTES_A_HEADER + header.key().length() + (value == null ? 0 : value.length);
        }
        return copies;
    }

    long footprint() {
        return footprint;
    }
}
