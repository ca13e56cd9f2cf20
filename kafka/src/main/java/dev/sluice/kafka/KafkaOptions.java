package dev.sluice.kafka;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What to read from Kafka.
 *
 * @param servers {@code host:port} of some brokers, between commas
 * @param group the consumer group, which no other pipeline may use
 * @param topics the topics' names; empty if there is a pattern
 * @param pattern what the whole name of a topic must match; null if there are names
 * @param properties settings of Kafka's own client, such as those for SASL and TLS
 * @param skipDeleted whether to go on, with a warning, when records were deleted before they were read
 */
public record KafkaOptions(
        String servers,
        String group,
        List<String> topics,
        @Nullable Pattern pattern,
        Map<String, String> properties,
        boolean skipDeleted) {
    private static final Pattern SERVER = Pattern.compile("(\\w+://)?[^\\s,/]+:\\d{1,5}");
    private static final Pattern TOPIC = Pattern.compile("[\\w.-]{1,249}");

    /** @throws IllegalArgumentException if a value is malformed, or a property would break the guarantee */
    public KafkaOptions {
        topics = List.copyOf(topics);
        properties = Map.copyOf(properties);
        for (String server : servers.split(",", -1)) {
            if (!SERVER.matcher(server.strip()).matches())
                throw new IllegalArgumentException("the server '" + server + "' is not an address such as kafka:9092");
        }
        if (group.isBlank()) throw new IllegalArgumentException("the group's name is empty");
        if (topics.isEmpty() == (pattern == null))
            throw new IllegalArgumentException("give either topics or a pattern");
        for (String topic : topics) {
            if (!TOPIC.matcher(topic).matches())
                throw new IllegalArgumentException(
                        "'" + topic + "' is no topic's name, which has letters, digits, _, - and . only");
        }
        ClientProperties.check(properties);
    }

    /** Reads these topics, with the defaults. */
    public static KafkaOptions of(String servers, String group, String... topics) {
        return new KafkaOptions(servers, group, List.of(topics), null, Map.of(), false);
    }

    /** Reads all topics whose names match, also those that are made later. */
    public static KafkaOptions of(String servers, String group, Pattern pattern) {
        return new KafkaOptions(servers, group, List.of(), pattern, Map.of(), false);
    }

    public KafkaOptions withProperties(Map<String, String> value) {
        return new KafkaOptions(servers, group, topics, pattern, value, skipDeleted);
    }

    public KafkaOptions withSkipDeleted(boolean value) {
        return new KafkaOptions(servers, group, topics, pattern, properties, value);
    }

    /** Leaves out the properties, which hold secrets. */
    @Override
    public String toString() {
        return (pattern == null ? topics : pattern) + " at " + servers + " as " + group;
    }
}
