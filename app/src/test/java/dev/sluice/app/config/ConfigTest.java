package dev.sluice.app.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.app.config.PipelineConfig.UnknownFields;
import dev.sluice.client.sql.TableName;
import dev.sluice.gateway.GatewayOptions;
import dev.sluice.gateway.delivery.InsertOptions;
import dev.sluice.kafka.KafkaOptions;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.Guarantee;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.EnvelopePart;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

class ConfigTest {
    private static final String SMALLEST = "pipelines: {p: {table: t}}\n";
    private static final Map<String, String> ENVIRONMENT = Map.of("CH_PASSWORD", "hunter2$1", "SLUICE_TOKEN", "${x}");

    @TempDir
    Path dir;

    @Test
    void readsTheExampleInTheManual() throws IOException {
        String manual = Files.readString(Path.of("../docs/configuration.md"));
        Config config = read(manual.split("```(yaml)?", -1)[1]);

        assertThat(config.url()).isEqualTo("clickhouse://app:hunter2$1@ch1:9000,ch2:9000/analytics");
        assertThat(config.gateway().options().token()).isEqualTo("${x}");
        assertThat(config.state()).isEqualTo(Path.of("/var/lib/sluice"));
        assertThat(config.queueBytes()).isEqualTo(50L << 30);
        assertThat(config.pipelines().getFirst())
                .isEqualTo(new PipelineConfig(
                        "bets",
                        new TableName("", "bets"),
                        new BatchLimits(100_000, 16 << 20, Duration.ofMillis(500)),
                        Map.of(
                                "bet_id", new ColumnRule("payload.id", null, null),
                                "day", new ColumnRule(null, "dd/MM/yyyy", null),
                                "placed_at", new ColumnRule("ts", null, ColumnRule.Unit.MILLISECONDS)),
                        UnknownFields.REJECT,
                        Guarantee.EXACTLY_ONCE,
                        Duration.ofSeconds(30),
                        null,
                        null,
                        null));
        assertThat(config.pipelines().getLast().guarantee()).isEqualTo(Guarantee.AT_LEAST_ONCE);
        assertThat(config.toString()).doesNotContain("hunter2", "${x}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                SMALLEST,
                "\uFEFF---\r\ngateway:\r\nqueue: ~\r\npipelines:\r\n  p:\r\n    table: t # note\r\n    columns: null"
            })
    void hasDefaultsForTheRest(String yaml) throws IOException {
        var pipeline = new PipelineConfig(
                "p",
                new TableName("", "t"),
                BatchLimits.DEFAULT,
                Map.of(),
                UnknownFields.IGNORE,
                Guarantee.EXACTLY_ONCE,
                Duration.ofSeconds(30),
                null,
                null,
                null);

        assertThat(read(yaml))
                .isEqualTo(new Config(
                        null,
                        null,
                        null,
                        new GatewayConfig(
                                new GatewayOptions(new InetSocketAddress(InetAddress.getLoopbackAddress(), 8124), null),
                                InsertOptions.DEFAULT),
                        10L << 30,
                        List.of(pipeline),
                        List.of()));
    }

    @Test
    void opensTheAdminPortOnlyIfAskedTo() throws IOException {
        assertThat(read(SMALLEST).admin()).isNull();
        assertThat(read("admin:\n" + SMALLEST).admin())
                .isEqualTo(new InetSocketAddress(InetAddress.getLoopbackAddress(), 8125));
        assertThat(read("admin: { listen: ':9' }\n" + SMALLEST).admin()).isEqualTo(new InetSocketAddress(9));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0123", "1e3", "1.10", "0x1F", "1_000", "no", "on", "True", "2025-03-01", "12:30"})
    void keepsAValueAsItIsWritten(String text) throws IOException {
        Config config = read("gateway:\n  token: %1$s\npipelines:\n  p:\n    table: t\n    columns:\n      %1$s: %1$s"
                .formatted(text));

        assertThat(config.gateway().options().token()).isEqualTo(text);
        assertThat(config.pipelines().getFirst().columns()).isEqualTo(Map.of(text, new ColumnRule(text, null, null)));
    }

    @Test
    void followsAnchors() throws IOException {
        Config config = read(
                "pipelines:\n  a: &first {table: &name t, batch: {rows: 5}}\n  b: {<<: *first}\n  c: {table: *name}");

        assertThat(config.pipelines())
                .extracting(
                        pipeline -> pipeline.table() + " " + pipeline.batch().rows())
                .containsExactly("t 5", "t 5", "t 500000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"servers: [\"a:1\", \"b:2\"], topics: [x, y]", "servers: \"a:1, b:2\", topics: \"x,y\""})
    void readsKafka(String lists) throws IOException {
        Config config = read(
                "pipelines: {p: {table: t, columns: {k: {from: key}}, kafka: {%s, consumers: 2, properties: {group.instance.id: w, ssl.key.password: \"${CH_PASSWORD}\"}}}}"
                        .formatted(lists));
        PipelineConfig pipeline = config.pipelines().getFirst();
        KafkaOptions expected = KafkaOptions.of("a:1,b:2", "sluice-p", "x", "y");
        assertThat(pipeline.kafka().members())
                .containsExactly(
                        expected.withProperties(Map.of("group.instance.id", "w", "ssl.key.password", "hunter2$1")),
                        expected.withProperties(Map.of("group.instance.id", "w-1", "ssl.key.password", "hunter2$1")));
        assertThat(pipeline.columns()).containsEntry("k", ColumnRule.DEFAULT.withPart(EnvelopePart.KEY));
        assertThat(config.needsQueue()).isFalse();
        assertThat(config.toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            table: t;batch:;  rows: 5;  wait: soon | line 7: pipelines.p.batch.wait: 'soon'
            table: t;batch:;  row: 5               | line 6: unknown key pipelines.p.batch.row; did you mean rows?
            batch:;  rows: 5                       | line 3: pipelines.p.table is missing
            table: t;batch: 5                      | line 5: pipelines.p.batch should hold keys
            <<: {table: t};format: CSV             | line 5: pipelines.p.format needs kafka
            """)
    void namesTheLineOfAMistake(String lines, String message) {
        String yaml = "# note\npipelines:\n  p:\n" + lines.replace(';', '\n').indent(4);

        assertThatThrownBy(() -> read(yaml)).hasMessageContaining("sluice.yaml: " + message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a$1${b}", "a$1${b}\n", "\uFEFFa$1${b}\r\n"})
    void readsAValueFromAFile(String content) throws IOException {
        Path secret = Files.writeString(dir.resolve("a secret"), content);

        assertThat(read(SMALLEST + "clickhouse: clickhouse://me:${file:" + secret + "}@host")
                        .url())
                .isEqualTo("clickhouse://me:a$1${b}@host");
    }

    @Test
    void readsThoseInTheKubernetesManifest() throws IOException {
        Files.writeString(dir.resolve("clickhouse-url"), "clickhouse://ch\n");
        Files.writeString(dir.resolve("token"), "secret\n");
        String manifest =
                Files.readString(Path.of("../deploy/kubernetes.yaml")).replace("/run/secrets/sluice", dir.toString());
        Map<String, Map<String, String>> configMap = new Yaml().load(manifest.split("\n---\n", 2)[0]);

        assertThat(read(configMap.get("data").get("kafka.yaml")).needsQueue()).isFalse();
        assertThat(read(configMap.get("data").get("http.yaml"))
                        .gateway()
                        .options()
                        .token())
                .isEqualTo("secret");
    }

    @Test
    void readsUtf16() throws IOException {
        assertThat(Config.read(Files.writeString(dir.resolve("wide.yaml"), SMALLEST, UTF_16), Map.of()))
                .isEqualTo(read(SMALLEST));
    }

    @ParameterizedTest
    @CsvSource({"1000, 1000", "64MiB, 67108864", "2 kb, 2000", "1_000B, 1000", "1TB, 1000000000000"})
    void readsSizes(String text, long bytes) {
        assertThat(Values.bytes(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                   | there are no pipelines
            just text                                            | the file should hold keys and values
            clickhous: x                                         | line 1: unknown key clickhous; did you mean clickhouse?
            server: x                                            | unknown key server; the keys here are clickhouse, state
            pipelines: {p: {table: t, unknownFields: reject}}    | did you mean unknown-fields?
            +clickhouse: ${file:absent}                          | line 2: clickhouse: the file absent does not exist
            pipelines: [a]                                       | pipelines should hold keys and values
            pipelines: {a/b: {table: t}}                         | pipelines.a/b: a name has
            pipelines: {p: }                                     | pipelines.p.table is missing
            pipelines: {p: {table: }}                            | pipelines.p.table: expected a single value
            pipelines: {p: {table: a.b.c}}                       | pipelines.p.table: 'a.b.c' is not a table name
            pipelines: {p: {tabel: t}}                           | unknown key pipelines.p.tabel; did you mean table?
            pipelines: {p: {table: t, table: u}}                 | line 1: found duplicate key table
            pipelines: {p: {table: t, batch: {wait: 5}}}         | pipelines.p.batch.wait: '5' is not a time
            pipelines: {p: {table: t, batch: {rows: 0}}}         | pipelines.p.batch: a batch's rows must be
            pipelines: {p: {table: t, batch: {rows: 4294967297}}} | pipelines.p.batch: a batch's rows must be
            pipelines: {p: {table: t, batch: {bytes: 1.5GiB}}}   | pipelines.p.batch.bytes: '1.5GiB' is not a size
            pipelines: {p: {table: t, guarantee: once}}          | 'once' is not one of exactly-once, at-least-once
            pipelines: {p: {table: t, columns: {d: {unit: s}}}}  | pipelines.p.columns.d.unit: 's' is not one of
            pipelines: {p: {table: t, columns: {d: {format: bb}}}} | pipelines.p.columns.d.format:
            pipelines: {p: {table: t, kafka: }}                  | pipelines.p.kafka.servers is missing
            pipelines: {p: {table: t, kafka: {servers: k}}}      | pipelines.p.kafka: the server 'k' is not an address
            pipelines: {p: {table: t, kafka: {servers: "k:1"}}}  | pipelines.p.kafka: give either topics or a pattern
            pipelines: {p: {table: t, kafka: {servers: "k:1", pattern: "*"}}} | pipelines.p.kafka.pattern: '*' is no regular expression
            pipelines: {p: {table: t, kafka: {servers: "k:1", topics: a b}}} | 'a b' is no topic's name
            pipelines: {p: {table: t, kafka: {servers: "k:1", topics: a, consumers: 0}}} | pipelines.p.kafka.consumers: it must be from 1
            pipelines: {p: {table: t, kafka: {servers: "k:1", topics: a, properties: {group.protocol: consumer}}}} | group.protocol cannot be 'consumer'
            pipelines: {p: &p {table: t, kafka: {servers: "k:1", topics: a, group: g}}, q: *p} | the pipelines p and q have the same Kafka group
            pipelines: {p: {table: t, schema-registry: "http://r"}} | pipelines.p.schema-registry needs kafka
            pipelines: {p: {table: t, columns: {d: {from: keys}}}} | pipelines.p.columns.d.from: expected topic
            +clickhouse: ${UNSET}                                | clickhouse: the environment variable UNSET is not set
            +clickhouse: "clickhouse://me:hunter2@host           | line 2:
            +gateway: {token: *hunter2}                          | line 2: a value that begins with * or ! needs quotes
            +gateway: {token: !hunter2 }                         | line 2: a value that begins with * or ! needs quotes
            +gateway: {token: ""}                                | gateway.token: it is empty
            +gateway: {token: "hunter2\\n"}                       | gateway.token: it must be ASCII, with no space or line end
            +gateway: {listen: 8124}                             | gateway.listen: '8124' is not an address
            +gateway: {listen: "127.0.0.1:99999"}                | is not an address
            +queue: {limit: 999999999999TiB}                     | queue.limit:
            +--- {}                                              | line 2: a second document
            """)
    void namesAMistakeAndShowsNoSecret(String yaml, String message) {
        assertThatThrownBy(() -> read(yaml.replaceFirst("^\\+", SMALLEST)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("sluice.yaml: ", message)
                .hasMessageNotContaining("hunter2");
    }

    private Config read(String yaml) throws IOException {
        return Config.read(Files.writeString(dir.resolve("sluice.yaml"), yaml), ENVIRONMENT);
    }
}
