package dev.sluice.kafka;

import dev.sluice.pipeline.letters.Envelopes;
import dev.sluice.pipeline.source.Envelope;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Finds the records of dead letters in Kafka again. It joins no group. */
public final class KafkaEnvelopes implements Envelopes, AutoCloseable {
    private final KafkaOptions options;
    private final PollLimit limit = new PollLimit();
    private @Nullable KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    /** The last fetch, which often holds the next letters too. */
    private List<Chunk> fetched = List.of();

    private long fetchedFrom;
    private @Nullable TopicPartition assigned;
    private long beginning;
    private long end;

    public KafkaEnvelopes(KafkaOptions options) {
        this.options = options;
    }

    @Override
    public synchronized Optional<Envelope> find(String name, long offset, byte[] bytes) throws IOException {
        // The pipeline may have been fed over HTTP before.
        if (!name.contains("/")) return Optional.empty();
        TopicPartition partition = Partitions.parse(name);
        try {
            if (consumer == null) consumer = ClientProperties.outsider(options, limit);
            if (!partition.equals(assigned)) assign(consumer, partition);
            if (offset < beginning || offset >= end) return Optional.empty();
            if (fetched.isEmpty() || offset < fetchedFrom || offset >= fetched.getLast().next)
                fetch(consumer, partition, offset);
        } catch (KafkaException e) {
            assigned = null;
            throw Failures.translate(options, e);
        }
        return fetched.stream()
                .filter(chunk -> Arrays.binarySearch(chunk.offsets, offset) >= 0)
                .findFirst()
                .flatMap(chunk -> at(chunk, offset, bytes));
    }

    private void assign(KafkaConsumer<ByteBuffer, ByteBuffer> from, TopicPartition partition) {
        fetched = List.of();
        beginning = 0;
        end = 0;
        if (partition.partition()
                < from.partitionsFor(partition.topic(), ClientProperties.PATIENCE)
                        .size()) {
            List<TopicPartition> one = List.of(partition);
            from.assign(one);
            beginning = from.beginningOffsets(one, ClientProperties.PATIENCE).getOrDefault(partition, 0L);
            end = from.endOffsets(one, ClientProperties.PATIENCE).getOrDefault(partition, 0L);
        }
        assigned = partition;
    }

    private void fetch(KafkaConsumer<ByteBuffer, ByteBuffer> from, TopicPartition partition, long offset)
            throws IOException {
        from.seek(partition, offset);
        fetched = limit.poll(from, ClientProperties.PATIENCE);
        fetchedFrom = offset;
        if (fetched.isEmpty())
            throw new IOException("Kafka at %s does not give %s from offset %d"
                    .formatted(options.servers(), Partitions.name(partition), offset));
    }

    private static Optional<Envelope> at(Chunk chunk, long offset, byte[] bytes) {
        var record = new RecordCursor(chunk.partition, 0);
        record.load(chunk);
        while (record.advance() && record.offset() < offset) {}
        // A topic that was made again has other records at the same offsets.
        return Arrays.equals(record.array(), record.start(), record.start() + record.length(), bytes, 0, bytes.length)
                ? Optional.of(record)
                : Optional.empty();
    }

    @Override
    public synchronized void close() {
        if (consumer != null) consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
