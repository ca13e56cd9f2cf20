/**
 * Kafka as the source of a pipeline. Start at {@link dev.sluice.kafka.KafkaSource}.
 *
 * <p>A broker accepts a commit from any member of the group's current generation, for any partition. So all reading and
 * committing belongs to a {@link dev.sluice.kafka.Tenure}, which ends with its generation, and only the thread that hears of
 * that end ever commits.
 */
@NullMarked
package dev.sluice.kafka;

import org.jspecify.annotations.NullMarked;
