package dev.sluice.app.config;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** What {@code sluice run} is to do. */
public record Config(
        @Nullable String url,
        @Nullable Path state,
        InetSocketAddress listen,
        @Nullable String token,
        long queueBytes,
        List<PipelineConfig> pipelines) {
    public static final long DEFAULT_QUEUE_BYTES = 10L << 30;

    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

    public static Config read(Path file, Map<String, String> environment) throws IOException {
        if (Files.isDirectory(file)) throw new IllegalArgumentException(file + " is a folder, not a configuration");
        try {
            return read(new Section(parse(Files.readAllBytes(file)), "", environment));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    private static JsonNode parse(byte[] yaml) throws IOException {
        try {
            return YAMLMapper.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build()
                    .readTree(yaml);
        } catch (JacksonException e) {
            // The parser's own message quotes the line, which may hold a password.
            if (e.getCause() instanceof MarkedYAMLException marked) {
                throw new IllegalArgumentException(
                        "line " + (marked.getProblemMark().getLine() + 1) + ": " + marked.getProblem(), e);
            }
            throw new IllegalArgumentException("not YAML in UTF-8: " + e.getOriginalMessage(), e);
        }
    }

    private static Config read(Section root) {
        root.allowing("clickhouse", "state", "gateway", "queue", "pipelines");
        Section gateway = root.section("gateway").allowing("listen", "token");
        Section pipelines = root.section("pipelines");
        if (pipelines.keys().isEmpty()) throw new IllegalArgumentException("there are no pipelines");
        for (String name : pipelines.keys()) {
            if (!NAME.matcher(name).matches())
                throw new IllegalArgumentException(
                        "pipelines." + name + ": a name has letters, digits, _, - and . only");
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
                        .toList());
    }

    private static String token(String text) {
        if (text.isBlank()) throw new IllegalArgumentException("it is empty");
        return text;
    }

    /** Leaves out the URL and the token, which are secrets. */
    @Override
    public String toString() {
        return "Config" + pipelines;
    }
}
