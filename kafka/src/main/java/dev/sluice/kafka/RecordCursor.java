package dev.sluice.kafka;

import dev.sluice.pipeline.source.Envelope;
import dev.sluice.pipeline.source.Message;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Shows the records of one partition's chunks as messages, one at a time and in place. */
final class RecordCursor implements Message, Envelope {
    private final String name;
    private Chunk chunk;
    private int index;
    private long offset;
    private int start;
    private int length;
    private Kind kind = Kind.FILLER;

    RecordCursor(TopicPartition partition, long from) {
        name = Partitions.name(partition);
        chunk = Chunk.empty(partition, from);
        offset = from - 1;
    }

    void load(Chunk fetched) {
        chunk = fetched;
        index = -1;
        start = 0;
        length = 0;
    }

    /** Moves to the next record or, after the last, to a filler that stands for the offsets without one. */
    boolean advance() {
        if (index + 1 < chunk.offsets.length) {
            index++;
            offset = chunk.offsets[index];
            start += length + Math.max(0, chunk.keyLengths[index]);
            length = Math.max(0, chunk.valueLengths[index]);
            kind = chunk.valueLengths[index] == Chunk.ABSENT ? Kind.TOMBSTONE : Kind.DATA;
            return true;
        }
        // A quiet partition must not keep its last records in memory.
        load(Chunk.empty(chunk.partition, chunk.next));
        kind = Kind.FILLER;
        if (offset >= chunk.next - 1) return false;
        offset = chunk.next - 1;
        return true;
    }

    @Override
    public String partition() {
        return name;
    }

    @Override
    public long offset() {
        return offset;
    }

    @Override
    public byte[] array() {
        return chunk.bytes;
    }

    @Override
    public int start() {
        return start;
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public Envelope envelope() {
        return this;
    }

    @Override
    public String topic() {
        return chunk.partition.topic();
    }

    @Override
    public int partitionNumber() {
        return chunk.partition.partition();
    }

    @Override
    public long timestamp() {
        return chunk.timestamps[index];
    }

    @Override
    public byte @Nullable [] key() {
        int size = chunk.keyLengths[index];
        return size == Chunk.ABSENT ? null : Arrays.copyOfRange(chunk.bytes, start - size, start);
    }

    @Override
    public List<Header> headers() {
        return chunk.headers.get(index);
    }
}
