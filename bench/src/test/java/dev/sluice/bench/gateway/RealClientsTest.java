package dev.sluice.bench.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.Client;
import com.clickhouse.data.ClickHouseFormat;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.OtherServers;
import dev.sluice.pipeline.DeadLetters;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Each client does the same through the gateway and directly, with its default options. .ci/run installs them. */
@Tag("slow")
@ExtendWith(ClickHouseExtension.class)
public class RealClientsTest {
    private static final Path INSTALLED = Path.of(
            System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"), "sluice");

    /** Writes to a table, and returns what the client saw. */
    private interface Work {
        String run(String url, String table) throws Exception;
    }

    @TempDir
    Path dir;

    private Engine engine;

    @BeforeEach
    void keep(Engine shared) {
        engine = shared;
    }

    private void assertSameAsDirect(long rows, String seen, Work work) throws Exception {
        try (ClickHouse db = ClickHouse.connect(engine.url());
                var gateway = GatewayProcess.start(dir, engine, engine.url(), Duration.ofHours(1))) {
            for (String table : List.of("direct", "queued")) {
                db.execute("CREATE OR REPLACE TABLE " + table + " " + """
                        (id UInt64, text String, amount Decimal(18, 2), at DateTime64(3, 'UTC'),
                         tags Array(LowCardinality(String)), maybe Nullable(Int32), level UInt8 DEFAULT 7)
                        ENGINE = MergeTree ORDER BY id""");
            }
            String direct = work.run("http://127.0.0.1:" + engine.httpPort(), "direct");

            assertThat(work.run("http://127.0.0.1:" + gateway.port(), "queued"))
                    .isEqualTo(direct)
                    .contains(seen);

            assertThat(contents(db, "queued"))
                    .as("all is queued, and none forwarded")
                    .isEmpty();
            gateway.worker().stop();
            assertThat(DeadLetters.newest(db, 10, 100)).isEmpty();
            assertThat(contents(db, "queued")).hasSize((int) rows).isEqualTo(contents(db, "direct"));
        }
    }

    private static List<String> contents(ClickHouse db, String table) {
        return db.query("SELECT toString(tuple(*)) FROM " + table + " ORDER BY id")
                .list(String.class);
    }

    private static String output(String... command) throws Exception {
        var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment()
                .put("NODE_PATH", INSTALLED.resolve("node/node_modules").toString());
        builder.environment().keySet().removeIf(name -> name.matches("(?i).*_proxy"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    @Test
    void curl() throws Exception {
        String curl = OtherServers.require("curl", "curl").toString();
        Path large = Files.writeString(dir.resolve("rows.csv"), "5,a\n".repeat(300_000));
        assertSameAsDirect(300_002, "42", (url, table) -> {
            String login = "default:" + engine.password();
            String insert = url + "/?query=INSERT+INTO+" + table + "+(id,text)+FORMAT+";
            return output(curl, "-sfu", login, url, "-d", "INSERT INTO " + table + " (id, amount) VALUES (1, 12.34)")
                    + output(curl, "-sfu", login, insert + "TSV", "--data-binary", "2\té\n")
                    + output(curl, "-sfu", login, insert + "CSV", "--data-binary", "@" + large)
                    + output(curl, "-sfu", login, url + "/?query=SELECT+6*7")
                    + output(curl, "-sf", url + "/ping");
        });
    }

    @Test
    void javaScript() throws Exception {
        String node = OtherServers.require("Node.js", "node").toString();
        OtherServers.require("the JavaScript client", "@clickhouse/client", INSTALLED.resolve("node/node_modules"));
        assertSameAsDirect(
                2003,
                "UNKNOWN_TABLE [ { n: 42 } ]",
                (url, table) -> output(node, "src/test/resources/sender.js", url, engine.password(), table));
    }

    @Test
    void python() throws Exception {
        String python = OtherServers.require("clickhouse-connect", "python/bin/python", INSTALLED)
                .toString();
        assertSameAsDirect(
                100_002,
                "[(42,)]",
                (url, table) -> output(python, "src/test/resources/sender.py", url, engine.password(), table));
    }

    /** client-v2 finds a row's values by its getters. */
    public static final class Row {
        public long getId() {
            return 1;
        }

        public String getText() {
            return "é \"\n";
        }

        public BigDecimal getAmount() {
            return new BigDecimal("12.34");
        }

        public Instant getAt() {
            return Instant.parse("2025-03-01T10:00:00.123Z");
        }

        public List<String> getTags() {
            return List.of("a");
        }

        public Integer getMaybe() {
            return null;
        }

        public Integer getLevel() {
            return null;
        }
    }

    @Test
    void clientV2() throws Exception {
        assertSameAsDirect(3, "true 42", (url, table) -> {
            try (Client client = new Client.Builder()
                    .addEndpoint(url)
                    .setUsername("default")
                    .setPassword(engine.password())
                    .build()) {
                client.register(Row.class, client.getTableSchema(table));
                client.insert(table, List.of(new Row(), new Row())).get().close();
                var json = new ByteArrayInputStream("{\"id\":2,\"maybe\":5}".getBytes(UTF_8));
                client.insert(table, json, ClickHouseFormat.JSONEachRow).get().close();
                return client.ping() + " "
                        + client.queryAll("SELECT 6 * 7").getFirst().getInteger(1);
            }
        });
    }
}
