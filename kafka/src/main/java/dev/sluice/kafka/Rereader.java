package dev.sluice.kafka;

import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads a range again, with a consumer of its own, so that the member's positions stay as they are. */
final class Rereader implements AutoCloseable {
    /** Says where to go on when the broker does not have an offset. */
    interface Gaps {
        Map<TopicPartition, Long> bridge(Map<TopicPartition, Long> missing) throws IOException;
    }

    private final KafkaOptions options;
    private final PollLimit limit = new PollLimit();
    private @Nullable KafkaConsumer<ByteBuffer, ByteBuffer> consumer;

    Rereader(KafkaOptions options) {
        this.options = options;
    }

    void read(Range range, Gaps gaps, Consumer<Message> reader) throws IOException {
        try {
            if (consumer == null) consumer = ClientProperties.outsider(options, limit);
            try {
                read(consumer, range, gaps, reader);
            } finally {
                consumer.unsubscribe();
            }
        } catch (KafkaException e) {
            throw Failures.translate(options, e);
        }
    }

    private void read(KafkaConsumer<ByteBuffer, ByteBuffer> from, Range range, Gaps gaps, Consumer<Message> reader)
            throws IOException {
        TopicPartition partition = Partitions.parse(range.partition());
        from.assign(List.of(partition));
        from.seek(partition, range.from());
        var cursor = new RecordCursor(partition, range.from());
        for (long position = range.from(); position < range.to(); ) {
            try {
                for (Chunk fetched : limit.poll(from, ClientProperties.PATIENCE)) {
                    cursor.load(fetched);
                    while (cursor.advance() && cursor.offset() < range.to()) reader.accept(cursor);
                }
            } catch (OffsetOutOfRangeException e) {
                gaps.bridge(e.offsetOutOfRangePartitions()).forEach(from::seek);
            }
            long reached = from.position(partition, ClientProperties.PATIENCE);
            if (reached == position)
                throw new IOException("Kafka at %s does not give %s from offset %d"
                        .formatted(options.servers(), range.partition(), position));
            position = reached;
        }
    }

    @Override
    public void close() {
        if (consumer != null) consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
