package dev.sluice.app.config;

import dev.sluice.kafka.KafkaOptions;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What {@code sluice run} is to do. */
public record Config(
        @Nullable String url,
        @Nullable Path state,
        @Nullable InetSocketAddress admin,
        GatewayConfig gateway,
        long queueBytes,
        List<PipelineConfig> pipelines,
        List<RollupConfig> rollups) {
    public static final long DEFAULT_QUEUE_BYTES = 10L << 30;

    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

    public Config {
        checkGroups(pipelines);
    }

    /** Reads Sluice's own configuration, or clickhouse-bulk's. */
    public static Config read(Path file, Map<String, String> environment) throws IOException {
        if (Files.isDirectory(file)) throw new IllegalArgumentException(file + " is a folder, not a configuration");
        byte[] content = Files.readAllBytes(file);
        return Values.at(
                file.toString(),
                () -> BulkConfig.recognise(content)
                        .map(json -> ofBulk(json, environment))
                        .orElseGet(() -> read(PlainYaml.parse(content), environment)));
    }

    /** Reads sluice.yaml or, without that, what clickhouse-bulk would have read here. */
    public static Config find(Path dir, Map<String, String> environment) throws IOException {
        Path own = dir.resolve("sluice.yaml");
        Path bulk = dir.resolve("config.json");
        if (Files.exists(own)) return read(own, environment);
        if (Files.exists(bulk)) return read(bulk, environment);
        return environment.containsKey(BulkConfig.SERVERS_VARIABLE)
                ? ofBulk(new JsonObject(), environment)
                : read(own, environment);
    }

    private static Config ofBulk(JsonObject json, Map<String, String> environment) {
        Logger log = LoggerFactory.getLogger(Config.class);
        return read(
                new BulkConfig(json, environment)
                        .translate(key -> log.warn(
                                "clickhouse-bulk's {} has no meaning here, and is ignored{}",
                                key,
                                key.equalsIgnoreCase("dump_dir")
                                        ? "; load the dumps in it with: sluice import-dumps"
                                        : "")),
                environment);
    }

    private static Config read(@Nullable Object tree, Map<String, String> environment) {
        Section root = new Section(tree, "", environment)
                .allowing("clickhouse", "state", "admin", "gateway", "queue", "pipelines", "rollups");
        GatewayConfig gateway = GatewayConfig.read(root.section("gateway"), environment);
        Section pipelines = root.section("pipelines");
        List<RollupConfig> rollups = RollupConfig.readAll(root.section("rollups"));
        if (pipelines.keys().isEmpty() && rollups.isEmpty() && !gateway.takesInserts())
            throw new IllegalArgumentException("there are no pipelines, and no gateway.forward-to");
        for (String name : pipelines.keys()) {
            if (!NAME.matcher(name).matches())
                throw new IllegalArgumentException(
                        pipelines.pathOf(name) + ": a name has letters, digits, _, - and . only");
        }
        return new Config(
                root.text("clickhouse").orElse(null),
                root.value("state", Path::of).orElse(null),
                root.has("admin") ? admin(root.section("admin")) : null,
                gateway,
                root.section("queue")
                        .allowing("limit")
                        .value("limit", Values::bytes)
                        .orElse(DEFAULT_QUEUE_BYTES),
                pipelines.keys().stream()
                        .map(name -> PipelineConfig.read(name, pipelines.section(name)))
                        .toList(),
                rollups);
    }

    private static InetSocketAddress admin(Section admin) {
        return admin.allowing("listen")
                .value("listen", Values::address)
                .orElseGet(() -> Values.address("127.0.0.1:8125"));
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
        return gateway.takesInserts() || pipelines.stream().anyMatch(pipeline -> pipeline.kafka() == null);
    }

    /** Leaves out the URL and the token, which are secrets. */
    @Override
    public String toString() {
        return "Config" + pipelines;
    }
}
