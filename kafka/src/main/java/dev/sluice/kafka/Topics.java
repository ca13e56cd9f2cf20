package dev.sluice.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** What the brokers say of topics now. */
final class Topics implements AutoCloseable {
    private final KafkaOptions options;
    private final Admin admin;

    Topics(KafkaOptions options) {
        this.options = options;
        admin = ClientProperties.admin(options);
    }

    /** The id of each of these topics that exists. One that is deleted and made again gets another. */
    Map<String, String> ids(Collection<String> topics) throws IOException {
        Map<String, String> ids = new HashMap<>();
        if (topics.isEmpty()) return ids;
        for (var topic : admin.describeTopics(topics).topicNameValues().entrySet()) {
            try {
                ids.put(topic.getKey(), await(topic.getValue()).topicId().toString());
            } catch (IOException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) throw e;
            }
        }
        return ids;
    }

    /** The first offset that each partition still has. */
    Map<TopicPartition, Long> beginnings(Collection<TopicPartition> partitions) throws IOException {
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        partitions.forEach(partition -> asked.put(partition, OffsetSpec.earliest()));
        Map<TopicPartition, Long> beginnings = new HashMap<>();
        await(admin.listOffsets(asked).all()).forEach((partition, found) -> beginnings.put(partition, found.offset()));
        return beginnings;
    }

    Set<String> names() throws IOException {
        return await(admin.listTopics().names());
    }

    /** Returns if the group's offsets may be read. */
    void checkGroup() throws IOException {
        await(admin.listConsumerGroupOffsets(options.group()).all());
    }

    private <T> T await(KafkaFuture<T> answer) throws IOException {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw Failures.translate(options, e);
        } catch (InterruptedException e) {
            throw Failures.interrupted();
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
