/** Times Sluice beside other ways from Kafka to ClickHouse, on a real broker. Start at {@link KafkaBenchmark}. */
@org.jspecify.annotations.NullMarked
package dev.sluice.bench.kafka;
