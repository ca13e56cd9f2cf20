package dev.sluice.kafka;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** What a poll gave for a partition. */
sealed interface Fetched permits Chunk, Fetched.OutOfRange {
    /** The broker does not have these offsets. */
    record OutOfRange(Map<TopicPartition, Long> offsets) implements Fetched {}
}
