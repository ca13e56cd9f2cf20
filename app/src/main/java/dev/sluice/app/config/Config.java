package dev.sluice.app.config;

import dev.sluice.kafka.KafkaOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@code sluice run} is to do. */
public record Config(
        @Nullable String url,
        @Nullable Path state,
        InetSocketAddress listen,
        @Nullable String token,
        long queueBytes,
        List<PipelineConfig> pipelines,
        List<RollupConfig> rollups) {
    public static final long DEFAULT_QUEUE_BYTES = 10L << 30;

    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

    public Config {
        checkGroups(pipelines);
    }

    public static Config read(Path file, Map<String, String> environment) throws IOException {
        if (Files.isDirectory(file)) throw new IllegalArgumentException(file + " is a folder, not a configuration");
        try {
            return read(new Section(PlainYaml.parse(Files.readAllBytes(file)), "", environment));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    private static Config read(Section root) {
        root.allowing("clickhouse", "state", "gateway", "queue", "pipelines", "rollups");
        Section gateway = root.section("gateway").allowing("listen", "token");
        Section pipelines = root.section("pipelines");
        List<RollupConfig> rollups = RollupConfig.readAll(root.section("rollups"));
        if (pipelines.keys().isEmpty() && rollups.isEmpty())
            throw new IllegalArgumentException("there are no pipelines");
        for (String name : pipelines.keys()) {
            if (!NAME.matcher(name).matches())
                throw new IllegalArgumentException(
                        pipelines.pathOf(name) + ": a name has letters, digits, _, - and . only");
        }
        return new Config(
                root.text("clickhouse").orElse(null),
                root.value("state", Path::of).orElse(null),
                gateway.value("listen", Values::address).orElseGet(() -> Values.address("127.0.0.1:8124")),
                gateway.value("token", Config::token).orElse(null),
                root.section("queue")
                        .allowing("limit")
                        .value("limit", Values::bytes)
                        .orElse(DEFAULT_QUEUE_BYTES),
                pipelines.keys().stream()
                        .map(name -> PipelineConfig.read(name, pipelines.section(name)))
                        .toList(),
                rollups);
    }

    private static void checkGroups(List<PipelineConfig> pipelines) {
        Map<List<String>, String> readers = new HashMap<>();
        for (PipelineConfig pipeline : pipelines) {
            if (pipeline.kafka() == null) continue;
            KafkaOptions options = pipeline.kafka().options();
            String other = readers.put(List.of(options.servers(), options.group()), pipeline.name());
            if (other != null) {
                throw new IllegalArgumentException(
                        "the pipelines %s and %s have the same Kafka group, so each would get only part of the records"
                                .formatted(other, pipeline.name()));
            }
        }
    }

    /** Whether anything comes through the gateway. A worker that only reads Kafka keeps nothing on its disk. */
    public boolean needsQueue() {
        return pipelines.stream().anyMatch(pipeline -> pipeline.kafka() == null);
    }

    private static String token(String text) {
        if (text.isBlank()) throw new IllegalArgumentException("it is empty");
        // A header could not carry it, so every request would be refused.
        if (!text.matches("[!-~]+")) throw new IllegalArgumentException("it must be ASCII, with no space or line end");
        return text;
    }

    /** Leaves out the URL and the token, which are secrets. */
    @Override
    public String toString() {
        return "Config" + pipelines;
    }
}
