package dev.sluice.kafka;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.source.Envelope;
import dev.sluice.pipeline.source.Message;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Shows the records of one partition's fetch as messages, one at a time and in place. */
final class RecordCursor implements Message, Envelope {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final TopicPartition partition;
    private final String name;
    private List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = List.of();
    private int index;
    private long end;
    private long offset;
    private @Nullable ConsumerRecord<ByteBuffer, ByteBuffer> record;
    private ByteBuffer value = NOTHING;
    private Kind kind = Kind.FILLER;

    RecordCursor(TopicPartition partition, long from) {
        this.partition = partition;
        name = Partitions.name(partition);
        offset = from - 1;
    }

    void load(Fetched.Records fetched) {
        records = fetched.records();
        index = 0;
        end = fetched.next();
    }

    /** Moves to the next record or, after the last, to a filler that stands for the offsets without one. */
    boolean advance() {
        if (index < records.size()) {
            record = records.get(index++);
            offset = record.offset();
            ByteBuffer bytes = record.value();
            kind = bytes == null ? Kind.TOMBSTONE : Kind.DATA;
            value = bytes == null ? NOTHING : bytes;
            return true;
        }
        records = List.of();
        record = null;
        value = NOTHING;
        kind = Kind.FILLER;
        if (offset >= end - 1) return false;
        offset = end - 1;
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
    @SuppressWarnings("ByteBufferBackingArray") // start() adds the offset.
    public byte[] array() {
        return value.array();
    }

    @Override
    public int start() {
        return value.arrayOffset() + value.position();
    }

    @Override
    public int length() {
        return value.remaining();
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
        return partition.topic();
    }

    @Override
    public int partitionNumber() {
        return partition.partition();
    }

    @Override
    public long timestamp() {
        return requireNonNull(record).timestamp();
    }

    @Override
    public byte @Nullable [] key() {
        return Utils.toNullableArray(requireNonNull(record).key());
    }

    @Override
    public List<Header> headers() {
        return Stream.of(requireNonNull(record).headers().toArray())
                .map(header -> new Header(header.key(), header.value()))
                .toList();
    }
}
