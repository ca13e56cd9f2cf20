package dev.sluice.app.config;

import dev.sluice.kafka.KafkaOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;

/**
 * A pipeline's {@code kafka} section.
 *
 * @param consumers how many members of the group this process runs
 */
public record KafkaConfig(KafkaOptions options, int consumers) {
    private static final int MAX_CONSUMERS = 64;
    private static final String INSTANCE_ID = "group.instance.id";

    private enum DeletedRecords {
        STOP,
        SKIP
    }

    static KafkaConfig read(String pipeline, Section parent) {
        Section kafka = parent.section("kafka")
                .allowing("servers", "topics", "pattern", "group", "consumers", "properties", "deleted-records");
        List<String> servers = kafka.list("servers");
        if (servers.isEmpty()) throw kafka.missing("servers");
        String group = kafka.text("group").orElse("sluice-" + pipeline);
        List<String> topics = kafka.list("topics");
        Pattern pattern = kafka.value("pattern", KafkaConfig::pattern).orElse(null);
        Map<String, String> properties = kafka.section("properties").texts();
        DeletedRecords deleted = kafka.value("deleted-records", text -> Values.choice(text, DeletedRecords.class))
                .orElse(DeletedRecords.STOP);
        return new KafkaConfig(
                parent.at(
                        "kafka",
                        () -> new KafkaOptions(
                                String.join(",", servers),
                                group,
                                topics,
                                pattern,
                                properties,
                                deleted == DeletedRecords.SKIP)),
                kafka.value("consumers", KafkaConfig::consumers).orElse(1));
    }

    private static Pattern pattern(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("'" + text + "' is no regular expression: " + e.getDescription(), e);
        }
    }

    private static int consumers(String text) {
        int count = Values.count(text);
        if (count < 1 || count > MAX_CONSUMERS)
            throw new IllegalArgumentException("it must be from 1 to " + MAX_CONSUMERS);
        return count;
    }

    /** The options of each consumer. Two static members with one id would expel each other. */
    public List<KafkaOptions> members() {
        return IntStream.range(0, consumers)
                .mapToObj(index -> {
                    Map<String, String> properties = new HashMap<>(options.properties());
                    if (index > 0) properties.computeIfPresent(INSTANCE_ID, (_, id) -> id + "-" + index);
                    return options.withProperties(properties);
                })
                .toList();
    }
}
