package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.client.wire.FrameCodec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clickhouse://h                      | default@[h:9000]/          | ''
            clickhouses://h/db                  | default@[h:9440]/db        | ''
            clickhouse://u@h:1/                 | u@[h:1]/                   | ''
            clickhouse://:pw@h                  | default@[h:9000]/          | pw
            clickhouse://u:pw@a:1,[::1]:2,c/db  | u@[a:1, [::1]:2, c:9000]/db | pw
            clickhouse://u:p@s/w?o:r+d@h/db     | u@[h:9000]/db              | p@s/w?o:r+d
            clickhouse://u%3Av:100%25@h/my%20db | u:v@[h:9000]/my db         | 100%
            """)
    void readsAUrl(String url, String shown, String password) {
        var options = ClientOptions.parse(url, Map.of());
        assertThat(options).hasToString(shown);
        assertThat(options.password()).isEqualTo(password);
    }

    @ParameterizedTest
    @CsvSource({"localhost,", "127.0.0.1,", "[::1],", "'localhost,db', LZ4", "127.0.0.1.example, LZ4"})
    void autoCompressesUnlessEveryHostIsThisMachine(String hosts, FrameCodec expected) {
        assertThat(ClientOptions.parse("clickhouse://" + hosts, Map.of("compression", "auto"))
                        .compression())
                .isEqualTo(expected);
    }

    @Test
    void readsEveryOption() {
        assertThat(ClientOptions.parse(
                        "clickhouses://h?compression=ZSTD&pool_size=2&connect_timeout=3&socket_timeout=4&acquire_timeout=5",
                        Map.of("pool_size", "7")))
                .isEqualTo(new ClientOptions(
                        List.of(new Endpoint("h", 9440)),
                        true,
                        "default",
                        "",
                        "",
                        FrameCodec.ZSTD,
                        2,
                        Duration.ofSeconds(3),
                        Duration.ofSeconds(4),
                        Duration.ofSeconds(5)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http://u:secret@h                        | should look like
            clickhouse://u:secret@h/a/b              | should look like
            clickhouse://u:secret@                   | each server
            clickhouse://u:secret                    | each server
            clickhouse://u:my?secret                 | each server
            clickhouse://u:secret@a,,b               | each server
            clickhouse://u:secret@h:65536            | a port
            clickhouse://u:%secret@h                 | %25
            clickhouse://h?password=secret           | unknown option 'password'
            clickhouse://h?compression=secret        | lz4, zstd, none or auto
            clickhouse://u:secret@h?pool_size=0      | pool_size must be
            clickhouse://u:secret@h?socket_timeout   | socket_timeout must be
            """)
    void saysWhatIsWrongWithoutThePassword(String url, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ClickHouse.connect(url))
                .withMessageContaining(reason)
                .withMessageNotContaining("secret")
                .withNoCause();
    }
}
