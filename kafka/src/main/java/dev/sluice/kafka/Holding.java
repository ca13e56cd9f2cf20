package dev.sluice.kafka;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pipeline's side of one tenure: reading its records and committing for them, as long as its topics are the same ones. */
final class Holding {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);

    private final KafkaOptions options;
    private final Member member;
    private final Topics topics;
    private final Tenure tenure;
    private final Map<String, String> topicIds;
    private final Map<TopicPartition, RecordCursor> cursors = new HashMap<>();
    private @Nullable RecordCursor cursor;
    private @Nullable Map<TopicPartition, Long> outOfRange;

    Holding(KafkaOptions options, Member member, Topics topics, Tenure tenure, Map<String, String> topicIds) {
        this.options = options;
        this.member = member;
        this.topics = topics;
        this.tenure = tenure;
        this.topicIds = topicIds;
    }

    void seek(Map<String, Long> offsets) throws IOException {
        Map<TopicPartition, Long> positions = new HashMap<>();
        offsets.forEach((name, offset) -> positions.put(Partitions.parse(name), offset));
        positions.forEach((partition, offset) -> cursors.put(partition, new RecordCursor(partition, offset)));
        if (!positions.isEmpty()) member.seek(tenure, positions);
    }

    @Nullable
    Message next(Duration wait) throws IOException, InterruptedException {
        while (cursor == null || !cursor.advance()) {
            cursor = null;
            member.health().checkAlive();
            if (!tenure.isHeld()) throw Tenure.ended();
            if (outOfRange != null) member.seek(tenure, bridge(outOfRange));
            outOfRange = null;
            switch (tenure.take(wait)) {
                case null -> {
                    member.health().checkFlowing();
                    return null;
                }
                case Chunk chunk -> {
                    cursor = requireNonNull(cursors.get(chunk.partition));
                    cursor.load(chunk);
                }
                case Fetched.OutOfRange missing -> {
                    // A pause first, so that the pipeline stores what it has read, which the broker may have dropped.
                    outOfRange = missing.offsets();
                    throw new IOException("Kafka does not have the offsets " + outOfRange);
                }
            }
        }
        return cursor;
    }

    /** Where to go on after offsets that the broker does not have, if going on is allowed. */
    Map<TopicPartition, Long> bridge(Map<TopicPartition, Long> missing) throws IOException {
        Map<TopicPartition, Long> beginnings = topics.beginnings(missing.keySet());
        confirmTopics(missing.keySet());
        missing.forEach((partition, offset) -> {
            long beginning = requireNonNull(beginnings.get(partition));
            String name = Partitions.name(partition);
            if (beginning <= offset) {
                throw new RefusedException(
                        "the group %s is at offset %d of %s, which the log does not reach or has replaced: the broker has lost records, or the offset was set too high. Choose where to go on with kafka-consumer-groups --reset-offsets"
                                .formatted(options.group(), offset, name));
            }
            String loss = "offsets %d to %d of %s were deleted before the group %s had stored them"
                    .formatted(offset, beginning - 1, name, options.group());
            if (!options.skipDeleted())
                throw new RefusedException(loss + ". To go on without them, reset the group's offset there to "
                        + beginning + ", or set deleted-records: skip");
            LOG.warn("{}; going on without them", loss);
        });
        return beginnings;
    }

    void save(List<Checkpoint> checkpoints) throws IOException {
        Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
        for (Checkpoint checkpoint : checkpoints) {
            TopicPartition partition = Partitions.parse(checkpoint.partition());
            commits.put(
                    partition,
                    Note.of(requireNonNull(topicIds.get(partition.topic())), checkpoint)
                            .at(checkpoint.offset()));
        }
        boolean announces = checkpoints.stream()
                .anyMatch(checkpoint -> !checkpoint.announcement().isEmpty());
        if (announces) {
            confirmTopics(commits.keySet());
            tenure.setMidBatch(true);
            check();
        }
        member.commit(tenure, commits);
        tenure.setMidBatch(announces);
        tenure.lag.reached(checkpoints);
    }

    OptionalLong lag() {
        return tenure.isOver() || !member.health().hasJoined() ? OptionalLong.empty() : tenure.lag.offsets();
    }

    /** Throws once no try may begin, and then lets the group go on without waiting for one. */
    void check() {
        member.health().checkAlive();
        if (tenure.isHeld()) return;
        tenure.setMidBatch(false);
        throw Tenure.ended();
    }

    /** A consumer keeps its position when a topic is made again, and would skip the new one's first records. */
    private void confirmTopics(Set<TopicPartition> partitions) throws IOException {
        Set<String> names = Partitions.topicsOf(partitions);
        Map<String, String> now = topics.ids(names);
        if (names.stream().anyMatch(name -> !Objects.equals(now.get(name), topicIds.get(name))))
            throw member.abandon(tenure);
    }
}
