package dev.sluice.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.gateway.GatewayOptions.Forwarding;
import dev.sluice.gateway.GatewayOptions.Server;
import dev.sluice.gateway.dialect.Login;
import dev.sluice.pipeline.BatchLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewayConfigTest {
    @TempDir
    Path dir;

    @Test
    void readsTheExampleInTheManual() throws IOException {
        String yaml = Files.readString(Path.of("../docs/gateway.md")).split("```(yaml)?", -1)[1];

        Config config = find("sluice.yaml", yaml, Map.of("CH_PASSWORD", "x"));

        assertThat(config.needsQueue()).isTrue();
        assertThat(config.gateway().options().forwarding().servers()).containsExactly(new Server("ch1", 8123, false));
    }

    @Test
    void readsClickHouseBulksFileAsPeopleSaveItAndThenItsVariables() throws IOException {
        String json = "\uFEFF{\r\n\t\"flush_count\": 5, // rows\r\n\t\"flush_interval\": 9,\r\n"
                + "\t\"clickhouse\": {\"servers\": [\"https://app:p%40+s@ch_1:8443\", \"https://[::1]\"]}\r\n}";

        Config config = find(
                "config.json",
                json,
                Map.of(
                        "CLICKHOUSE_FLUSH_INTERVAL",
                        "250",
                        "CLICKHOUSE_FLUSH_COUNT",
                        "",
                        "CLICKHOUSE_INSECURE_TLS_SKIP_VERIFY",
                        "1"));

        assertThat(config.url()).isEqualTo("clickhouses://app:p%40%2Bs@ch_1,[::1]/?tls_verify=false");
        assertThat(config.gateway().inserts().batch()).isEqualTo(new BatchLimits(5, 32 << 20, Duration.ofMillis(250)));
        assertThat(config.gateway().options().listen().getAddress().isAnyLocalAddress())
                .isTrue();
        assertThat(config.gateway().options().forwarding())
                .isEqualTo(new Forwarding(
                        List.of(new Server("ch_1", 8443, true), new Server("[::1]", 443, true)),
                        new Login("app", "p@+s"),
                        false));
    }

    @Test
    void itsVariablesAloneAreEnough() throws IOException {
        assertThat(Config.find(dir, Map.of("CLICKHOUSE_SERVERS", "http://a:8123, http://b:8123"))
                        .url())
                .isEqualTo("clickhouse://default:@a,b/");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"flush_count": "many"}                        | flush_count: 'many'
            {"clickhouse": {"servers": ["u:secret@ch"]}}   | clickhouse.servers: expected a URL
            {gateway: {forward-to: "http://u:secret@h/x"}} | gateway.forward-to: expected a URL
            {gateway: {tls: {key: k}}}                     | gateway.tls.certificate is missing
            """)
    void namesAMistake(String text, String cause) {
        assertThatThrownBy(() -> find("config.json", text, Map.of()))
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }

    private Config find(String name, String text, Map<String, String> environment) throws IOException {
        Files.writeString(dir.resolve(name), text);
        return Config.find(dir, environment);
    }
}
