package dev.sluice.kafka;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;

/** The settings of Kafka's clients: Sluice's defaults, then the user's, then those that the guarantee rests on. */
final class ClientProperties {
    /** The longest that one question to Kafka may take. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private record Pinned(String value, String because) {}

    private static final Map<String, Pinned> PINNED = Map.of(
            "group.protocol",
            new Pinned("classic", "under the other protocol, a worker that was expelled can still commit"),
            "partition.assignment.strategy",
            new Pinned(
                    RoundRobinAssignor.class.getName(), "a worker must give up all its partitions in each rebalance"),
            "enable.auto.commit",
            new Pinned("false", "offsets may be committed only once their rows are stored"),
            "isolation.level",
            new Pinned("read_committed", "the records of aborted transactions would be stored"),
            "auto.offset.reset",
            new Pinned("none", "it would skip or repeat records silently; a first start reads from the beginning"),
            "allow.auto.create.topics",
            new Pinned("false", "a deleted topic would come back empty"),
            "check.crcs",
            new Pinned("true", "damaged records would be stored"),
            "interceptor.classes",
            new Pinned("", "a batch in doubt must give the same records when it is read again"));

    private static final Map<String, String> SET_ELSEWHERE = Map.of(
            "bootstrap.servers", "use servers",
            "group.id", "use group",
            "key.deserializer", "Sluice reads the bytes itself",
            "value.deserializer", "Sluice reads the bytes itself");

    private static final Map<String, String> DEFAULTS = Map.of(
            "max.poll.records",
            "1000",
            // The responses of all brokers may be in memory together.
            "fetch.max.bytes",
            Integer.toString(8 << 20),
            // The system's own buffer grows as far as a connection needs.
            "receive.buffer.bytes",
            "-1",
            // The polling thread never waits for ClickHouse. This also bounds the wait for a join that gets no answer.
            "max.poll.interval.ms",
            "45000",
            // How soon new partitions and topics are found.
            "metadata.max.age.ms",
            "15000",
            "enable.metrics.push",
            "false");

    private ClientProperties() {}

    static void check(Map<String, String> properties) {
        properties.forEach((name, value) -> {
            Pinned pinned = PINNED.get(name);
            if (pinned != null && !pinned.value.equalsIgnoreCase(value.strip()))
                throw new IllegalArgumentException(
                        "the property " + name + " cannot be '" + value + "': " + pinned.because);
            if (SET_ELSEWHERE.containsKey(name))
                throw new IllegalArgumentException(
                        "the property " + name + " cannot be set: " + SET_ELSEWHERE.get(name));
        });
    }

    static KafkaConsumer<ByteBuffer, ByteBuffer> member(KafkaOptions options, PollLimit limit) {
        Map<String, Object> properties = of(options);
        properties.put("group.id", options.group());
        return new KafkaConsumer<>(properties, limit, limit);
    }

    /** A consumer outside the group, for ranges that are there already. */
    static KafkaConsumer<ByteBuffer, ByteBuffer> outsider(KafkaOptions options, PollLimit limit) {
        Map<String, Object> properties = of(options);
        properties.remove("group.instance.id");
        // A fetch that waits at the end of one range would hold up the next.
        properties.put("fetch.max.wait.ms", "1");
        properties.put("fetch.min.bytes", "1");
        return new KafkaConsumer<>(properties, limit, limit);
    }

    static Admin admin(KafkaOptions options) {
        Map<String, Object> properties = of(options);
        properties.put("request.timeout.ms", Long.toString(PATIENCE.toMillis()));
        properties.put("default.api.timeout.ms", Long.toString(PATIENCE.toMillis()));
        return Admin.create(properties);
    }

    /** Those that Kafka's client ignores. Its plug-ins may read them, so they are no error. */
    static List<String> unknown(KafkaOptions options) {
        return options.properties().keySet().stream()
                .filter(name -> !ConsumerConfig.configNames().contains(name))
                .sorted()
                .toList();
    }

    private static Map<String, Object> of(KafkaOptions options) {
        Map<String, Object> properties = new HashMap<>(DEFAULTS);
        properties.putAll(options.properties());
        PINNED.forEach((name, pinned) -> properties.put(name, pinned.value));
        properties.put("bootstrap.servers", options.servers());
        return properties;
    }
}
