package dev.sluice.kafka;

import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** The names by which a pipeline knows partitions, such as {@code bets/3}. No topic's name has a slash. */
final class Partitions {
    private Partitions() {}

    static String name(TopicPartition partition) {
        return partition.topic() + "/" + partition.partition();
    }

    static TopicPartition parse(String name) {
        int slash = name.indexOf('/');
        return new TopicPartition(name.substring(0, slash), Integer.parseInt(name.substring(slash + 1)));
    }

    static Set<String> topicsOf(Collection<TopicPartition> partitions) {
        return partitions.stream().map(TopicPartition::topic).collect(toSet());
    }
}
