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
            clickhouse://h?jwt=a.b.c            | (JWT)@[h:9000]/            | a.b.c
            """)
    void readsAUrl(String url, String shown, String password) {
        var options = ClickHouse.builder(url).options();
        assertThat(options).hasToString(shown);
        assertThat(options.login().get().secret()).isEqualTo(password);
    }

    @ParameterizedTest
    @CsvSource({"localhost,", "127.0.0.1,", "[::1],", "'localhost,db', LZ4", "127.0.0.1.example, LZ4"})
    void autoCompressesUnlessEveryHostIsThisMachine(String hosts, FrameCodec expected) {
        assertThat(ClientUrl.parse("clickhouse://" + hosts, Map.of("compression", "auto"))
                        .options()
                        .compression())
                .isEqualTo(expected);
    }

    @Test
    void aUrlAndABuilderSetTheSameOptions() {
        ClientBuilder fromUrl = ClientUrl.parse(
                "clickhouse://u:pw@a,b:1/db?compression=ZSTD&failover=round_robin&retries=0&pool_size=2&pool_min=1"
                        + "&connect_timeout=3&socket_timeout=4s&acquire_timeout=5ms&idle_timeout=6m&max_lifetime=7h",
                Map.of("pool_size", "7"));
        ClientBuilder built = ClickHouse.builder()
                .hosts("a", "b:1")
                .user("u", "pw")
                .database("db")
                .compression(Compression.ZSTD)
                .failover(Failover.ROUND_ROBIN)
                .retries(0)
                .poolSize(2)
                .poolMin(1)
                .connectTimeout(Duration.ofSeconds(3))
                .socketTimeout(Duration.ofSeconds(4))
                .acquireTimeout(Duration.ofMillis(5))
                .idleTimeout(Duration.ofMinutes(6))
                .maxLifetime(Duration.ofHours(7));
        for (ClientOptions options : List.of(fromUrl.options(), built.options())) {
            assertThat(options.login().get()).isEqualTo(new Login("u", "pw"));
            assertThat(options)
                    .isEqualTo(new ClientOptions(
                            List.of(new Endpoint("a", 9000), new Endpoint("b", 1)),
                            Failover.ROUND_ROBIN,
                            null,
                            "u",
                            options.login(),
                            "db",
                            FrameCodec.ZSTD,
                            Duration.ofSeconds(3),
                            Duration.ofSeconds(4),
                            Retries.NONE,
                            new ClientOptions.PoolLimits(
                                    1, 2, Duration.ofMillis(5), Duration.ofMinutes(6), Duration.ofHours(7))));
        }
    }

    @Test
    void aBuilderNeedsAHost() {
        assertThatIllegalArgumentException()
                .isThrownBy(ClickHouse.builder()::build)
                .withMessageContaining("host");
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
            clickhouse://h?idle_timeout=0            | above zero
            clickhouse://h?max_lifetime=9000h        | at most 365 days
            clickhouse://h?pool_min=11               | over the pool_size
            clickhouse://h?failover=secret           | in_order, round_robin or random
            clickhouse://h?tls_verify=false          | TLS has options but is off
            clickhouses://h?tls_verify=no            | true or false
            clickhouse://u:secret@h?jwt=secret       | not both
            clickhouses://h?tls_key_store_password=secret     | needs tls_key_store
            clickhouses://h:1?tls_key_store_password=a@secret | %40
            """)
    void saysWhatIsWrongWithoutThePassword(String url, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ClickHouse.connect(url))
                .withMessageContaining(reason)
                .withMessageNotContaining("secret")
                .withNoCause();
    }
}
