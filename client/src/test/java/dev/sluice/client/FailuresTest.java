package dev.sluice.client;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailuresTest extends ServerFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELEC 1                                               | 62  | SYNTAX_ERROR
            SELECT * FROM missing                                 | 60  | UNKNOWN_TABLE
            SELECT {unset:UInt8}                                  | 456 | UNKNOWN_QUERY_PARAMETER
            SELECT throwIf(number = 200000) FROM system.numbers   | 395 | FUNCTION_THROW_IF_VALUE_IS_NON_ZERO
            """)
    void aServerErrorHasItsCodeNameAndQueryId(String sql, int code, String name) {
        assertThatExceptionOfType(ServerException.class)
                .isThrownBy(() -> db.query(sql).id("failing-" + code).execute())
                .matches(e ->
                        e.code() == code && e.name().equals(name) && e.queryId().equals("failing-" + code))
                .withMessageEndingWith("(code " + code + ", " + name + ")")
                .withMessageNotContaining("DB::Exception");
    }

    @Test
    void anUnknownSettingIsRefused() {
        assertThatExceptionOfType(ServerException.class)
                .isThrownBy(db.query("SELECT 1").setting("no_such_setting", 1)::execute)
                .matches(e -> e.code() == 115);
    }

    @Test
    void aWrongPasswordIsNotRepeated(Engine engine) {
        try (var client = ClickHouse.connect(database.url().replace(engine.password(), "hunter2"))) {
            assertThatExceptionOfType(ServerException.class)
                    .isThrownBy(() -> client.execute("SELECT 1"))
                    .matches(e -> e.code() == 516)
                    .withMessageNotContaining("hunter2");
            assertThat(client.toString()).doesNotContain("hunter2");
        }
    }

    @Test
    void anUnknownDatabaseIsNamed() {
        try (var client = ClickHouse.connect(database.url() + "_missing")) {
            assertThatExceptionOfType(ServerException.class)
                    .isThrownBy(() -> client.execute("SELECT 1"))
                    .matches(e -> e.code() == 81)
                    .withMessageContaining("_missing");
        }
    }

    @Test
    void aPortThatRefusesIsNamed() throws IOException {
        try (var reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
            String address = "127.0.0.1:" + reserved.getLocalPort();
            try (var client =
                    ClickHouse.connect("clickhouse://u:hunter2@" + address + "?pool_size=1&acquire_timeout=1")) {
                for (int i = 0; i < 2; i++) {
                    assertThatExceptionOfType(ConnectionException.class)
                            .isThrownBy(() -> client.execute("SELECT 1"))
                            .matches(e -> !e.isTimeout())
                            .withMessageStartingWith("cannot connect to ClickHouse at " + address)
                            .withMessageNotContaining("hunter2");
                }
            }
        }
    }

    @Test
    void theHttpPortIsSuspected(Engine engine) {
        String url = database.url().replace(":" + engine.port() + "/", ":" + engine.httpPort() + "/");
        try (var client = ClickHouse.connect(url + "?connect_timeout=1")) {
            assertThatThrownBy(() -> client.execute("SELECT 1"))
                    .isInstanceOf(ClickHouseException.class)
                    .hasMessageContainingAll("HTTP", "9000");
        }
    }

    @ParameterizedTest
    @CsvSource({"sumState(1), -Merge", "'[1, 2]::QBit(Float32, 2)', QBit"})
    void anUnsupportedTypeNamesItsColumn(String expression, String reason) {
        assertThatThrownBy(() -> db.execute("SELECT " + expression + " AS odd"))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContainingAll("`odd`", reason);
    }

    @Test
    void aSlowQueryTimesOut() {
        assertTimesOut(db.query("SELECT sleep(3)").timeout(Duration.ofMillis(100))::execute);
    }

    @Test
    void aSilentServerTimesOut(Engine engine) {
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(database.url(proxy) + "?socket_timeout=1")) {
            proxy.injectAfter("SELECT 1", Fault.DROP, Direction.TO_CLIENT, 0);
            assertTimesOut(() -> client.execute("SELECT 1"));
        }
    }

    @Test
    void aServerThatStopsReadingTimesOut(Engine engine) {
        var large = new Block(List.of("v"), List.of(Column.of("String", UTC)));
        large.append((Object) new byte[48 << 20]); // More than the sockets' buffers take.
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(database.url(proxy) + "?socket_timeout=1&compression=none")) {
            proxy.injectAfter("SELECT 1", Fault.STALL, Direction.TO_SERVER, 100);
            assertTimesOut(client.query("SELECT 1").table("large", large)::execute);
            try (Insert insert =
                    client.query("INSERT INTO " + table("v String") + " VALUES").openInsert()) {
                proxy.inject(Fault.STALL, Direction.TO_SERVER, 100);
                assertTimesOut(() -> insert.send(large));
            }
        }
    }

    @Test
    void aReplyThatIsCutNeverLooksComplete(Engine engine) {
        String sql = "SELECT number FROM numbers(3) SETTINGS max_block_size = 1, send_profile_events = 0";
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(database.url(proxy) + "?retries=0")) {
            for (int bytes = 0; bytes == 0 || proxy.fired(); bytes += 7) {
                proxy.injectAfter(sql, Fault.CUT, Direction.TO_CLIENT, bytes);
                try {
                    assertThat(client.query(sql).list(Long.class)).containsExactly(0L, 1L, 2L);
                    assertThat(bytes).isGreaterThan(100);
                } catch (ConnectionException e) {
                    assertThat(e).hasMessageStartingWith("lost the connection");
                }
            }
        }
    }

    private static void assertTimesOut(ThrowingCallable call) {
        assertThatExceptionOfType(ConnectionException.class).isThrownBy(call).matches(ConnectionException::isTimeout);
    }
}
