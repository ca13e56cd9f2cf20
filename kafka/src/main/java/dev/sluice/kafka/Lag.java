package dev.sluice.kafka;

import dev.sluice.pipeline.source.Checkpoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** How far what is committed for some partitions lies behind their ends. Reading it asks Kafka nothing. */
final class Lag {
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(500);
    private static final Duration ASK_INTERVAL = Duration.ofSeconds(5);
    private static final Duration ASK_LIMIT = Duration.ofSeconds(1);

    private final Set<TopicPartition> partitions;
    private final Map<TopicPartition, Long> committed = new ConcurrentHashMap<>();
    private final Map<TopicPartition, Long> ends = new ConcurrentHashMap<>();
    private long lookedAt = System.nanoTime();
    private long heardAt = System.nanoTime();

    Lag(Set<TopicPartition> partitions) {
        this.partitions = partitions;
    }

    void reached(List<Checkpoint> checkpoints) {
        checkpoints.forEach(checkpoint -> committed.put(Partitions.parse(checkpoint.partition()), checkpoint.offset()));
    }

    /**
     * For the polling thread. Each fetch tells the consumer where its partition ends. One that has stopped fetching,
     * because its pipeline is paused, hears nothing while the lag grows, so it asks now and then.
     */
    void follow(KafkaConsumer<?, ?> consumer, boolean fetching) {
        long now = System.nanoTime();
        try {
            if (fetching) {
                heardAt = now;
                if (now - lookedAt < LOOK_INTERVAL.toNanos()) return;
                lookedAt = now;
                for (TopicPartition partition : partitions) {
                    consumer.currentLag(partition)
                            .ifPresent(unread ->
                                    ends.put(partition, consumer.position(partition, Duration.ZERO) + unread));
                }
            } else if (now - heardAt >= ASK_INTERVAL.toNanos()) {
                heardAt = now;
                ends.putAll(consumer.endOffsets(partitions, ASK_LIMIT));
            }
        } catch (KafkaException | IllegalStateException unansweredOrNoLongerAssigned) {
            // The last ends stand. A failure that lasts is the next poll's too, and that reports it.
        }
    }

    OptionalLong offsets() {
        long sum = 0;
        for (TopicPartition partition : partitions) {
            Long end = ends.get(partition);
            Long reached = committed.get(partition);
            if (end == null || reached == null) return OptionalLong.empty();
            sum += Math.max(0, end - reached);
        }
        return OptionalLong.of(sum);
    }
}
