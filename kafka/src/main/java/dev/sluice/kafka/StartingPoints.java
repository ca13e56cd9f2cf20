package dev.sluice.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides where each partition of a tenure starts, from its committed offset and the ledger.
 *
 * <p>A partition gets its first commit, then its entry, and only then a batch. So an entry without a commit means that offsets
 * were lost, and a batch's commit without an entry that the group works for another table.
 */
final class StartingPoints {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);

    private final KafkaOptions options;
    private final Member member;
    private final Topics topics;
    private final Ledger ledger;

    StartingPoints(KafkaOptions options, Member member, Topics topics, Ledger ledger) {
        this.options = options;
        this.member = member;
        this.topics = topics;
        this.ledger = ledger;
    }

    List<Checkpoint> of(Tenure tenure, Map<String, String> topicIds) throws IOException {
        Set<Ledger.Entry> entries = ledger.read();
        Map<TopicPartition, OffsetAndMetadata> committed = member.committed(tenure);
        List<Checkpoint> checkpoints = new ArrayList<>();
        List<TopicPartition> fresh = new ArrayList<>();
        List<Ledger.Entry> unrecorded = new ArrayList<>();
        Set<String> groups = entries.stream().map(Ledger.Entry::group).collect(toSet());
        for (TopicPartition partition : tenure.partitions) {
            String topicId = requireNonNull(topicIds.get(partition.topic()));
            var entry = entry(options.group(), partition, topicId);
            if (!entries.contains(entry)) unrecorded.add(entry);
            OffsetAndMetadata commit = committed.get(partition);
            Note note = commit == null ? null : Note.parse(commit.metadata()).orElse(null);
            // A commit can outlive its topic, and be taken for one of the next topic of that name.
            if (commit == null || (note != null && !note.topicId().equals(topicId))) {
                for (String group : groups) {
                    if (entries.contains(entry(group, partition, topicId))) throw lostOffsets(partition, group);
                }
                fresh.add(partition);
            } else {
                if (note != null && !note.isStarting() && !entries.contains(entry)) throw foreignGroup(partition);
                checkpoints.add(new Checkpoint(
                        Partitions.name(partition), commit.offset(), note == null ? "" : note.announcement()));
            }
        }
        if (!fresh.isEmpty()) checkpoints.addAll(begin(tenure, fresh, topicIds));
        if (!unrecorded.isEmpty()) ledger.add(unrecorded);
        reportRemadeTopics(unrecorded, entries);
        return checkpoints;
    }

    private List<Checkpoint> begin(Tenure tenure, List<TopicPartition> partitions, Map<String, String> topicIds)
            throws IOException {
        List<Checkpoint> checkpoints = new ArrayList<>();
        Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
        topics.beginnings(partitions).forEach((partition, offset) -> {
            checkpoints.add(new Checkpoint(Partitions.name(partition), offset, ""));
            commits.put(partition, new Note(requireNonNull(topicIds.get(partition.topic())), Note.STARTING).at(offset));
        });
        member.commit(tenure, commits);
        return checkpoints;
    }

    private void reportRemadeTopics(List<Ledger.Entry> added, Set<Ledger.Entry> earlier) {
        Set<String> knownIds = earlier.stream().map(Ledger.Entry::topicId).collect(toSet());
        Set<String> knownNames = earlier.stream().map(Ledger.Entry::topic).collect(toSet());
        added.stream()
                .filter(entry -> knownNames.contains(entry.topic()) && !knownIds.contains(entry.topicId()))
                .map(Ledger.Entry::topic)
                .distinct()
                .forEach(topic -> LOG.warn(
                        "{}: the topic {} was deleted and made again; any records of the old one that were not stored yet are gone",
                        options.group(),
                        topic));
    }

    private static Ledger.Entry entry(String group, TopicPartition partition, String topicId) {
        return new Ledger.Entry(group, partition.topic(), topicId, partition.partition());
    }

    private RefusedException lostOffsets(TopicPartition partition, String earlierGroup) {
        String cause = earlierGroup.equals(options.group())
                ? "its offsets have expired or were deleted"
                : "the group " + earlierGroup + " has loaded it into this table";
        return new RefusedException(
                "the group %s has no offset for %s, and this is no first start: %s. Reading from the beginning would store rows twice. Choose where to go on with: %s"
                        .formatted(
                                options.group(),
                                Partitions.name(partition),
                                cause,
                                reset(partition, "--to-datetime TIME")));
    }

    private RefusedException foreignGroup(TopicPartition partition) {
        return new RefusedException(
                "the group %s has loaded %s into another table or database, so this table would miss those rows. Give this pipeline a group of its own or, if the table has only moved, go on with: %s"
                        .formatted(options.group(), Partitions.name(partition), reset(partition, "--to-current")));
    }

    private String reset(TopicPartition partition, String where) {
        return "kafka-consumer-groups --bootstrap-server %s --group %s --topic %s --reset-offsets %s --execute"
                .formatted(options.servers(), options.group(), partition.topic(), where);
    }
}
