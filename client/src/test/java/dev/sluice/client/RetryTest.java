package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RetryTest extends ServerFixture {
    record Value(int v) {}

    private FaultProxy proxy;
    private ClickHouse client;

    @BeforeEach
    void connectThroughAProxy(Engine engine) {
        proxy = FaultProxy.to(engine.port());
        client = ClickHouse.connect(database.url(proxy));
    }

    @AfterEach
    void closeTheProxy() {
        client.close();
        proxy.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /* INSERT INTO */ select 'INSERT INTO'            | true  | false
            ((SELECT 1)) UNION ALL SELECT 2                   | true  | false
            WITH 1 AS a SELECT a                              | true  | false
            DESCRIBE t                                        | true  | false
            WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a | false | false
            SELECT 1 PARALLEL WITH DROP TABLE t               | false | false
            ALTER TABLE t UPDATE v = v + 1 WHERE 1            | false | false
            ""                                                | false | false
            INSERT INTO t (`values`, b) VALUES                | false | true
            INSERT INTO t VALUES (1)                          | false | false
            INSERT INTO t SELECT 1 AS values                  | false | false
            INSERT INTO t FORMAT TSV values                   | false | false
            """)
    void knowsWhatMayStartTwice(String sql, boolean read, boolean awaitsRows) {
        assertThat(new StatementText(sql).isRead()).isEqualTo(read);
        assertThat(new StatementText(sql).awaitsRows()).isEqualTo(awaitsRows);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20, 80})
    void aReadIsRetriedBeforeItsFirstRow(int bytes) {
        proxy.injectAfter("numbers(3)", Fault.CUT, Direction.TO_CLIENT, bytes);
        assertThat(client.query("SELECT number FROM numbers(3)").list(Long.class))
                .containsExactly(0L, 1L, 2L);
        assertThat(proxy.fired()).isTrue();
    }

    @Test
    void aReadIsNotRetriedAfterItsFirstRow() {
        try (Result result = client.query("SELECT number FROM system.numbers").blocks()) {
            proxy.cutAll();
            assertThatExceptionOfType(ConnectionException.class).isThrownBy(() -> {
                while (result.next() != null) {}
            });
        }
        assertThat(client.stats().opened()).isOne();
    }

    @Test
    void aStatementWithEffectsIsNotRetriedOnceSent() {
        String table = table("v UInt8");
        proxy.injectAfter("INSERT", Fault.CUT, Direction.TO_CLIENT, 0);
        assertThatExceptionOfType(ConnectionException.class)
                .isThrownBy(client.query("INSERT INTO " + table + " VALUES (1)").id("once")::execute)
                .matches(ConnectionException::wasSent);
        awaitEnd("once");
        assertThat(count(table)).isLessThanOrEqualTo(1);
        assertThat(client.stats().opened()).isOne();
    }

    @Test
    void aStatementWithEffectsIsRetriedIfNeverSent() {
        String table = table("v UInt8");
        proxy.inject(Fault.CUT, Direction.TO_CLIENT, 0);
        client.execute("INSERT INTO " + table + " VALUES (1)");
        assertThat(client.stats().connectFailures()).isOne();
        assertThat(count(table)).isOne();
    }

    @Test
    void anotherStatementsFailureInAListenerCausesNoRetry() {
        var unsent = new ConnectionException("refused", ConnectionException.Kind.BROKEN, false, null);
        Query insert = client.query("INSERT INTO " + table("v UInt8") + " SELECT 1")
                .onProgress(unused -> {
                    throw unsent;
                });
        assertThatIllegalStateException().isThrownBy(insert::execute).withCause(unsent);
        assertThat(client.stats().opened()).isOne();
    }

    @Test
    void aSessionRetriesNothing() {
        try (Session session = client.session()) {
            proxy.injectAfter("SELECT 1", Fault.CUT, Direction.TO_CLIENT, 0);
            for (boolean sent : List.of(true, false)) {
                assertThatExceptionOfType(ConnectionException.class)
                        .isThrownBy(() -> session.execute("SELECT 1"))
                        .matches(e -> e.wasSent() == sent);
            }
        }
        assertThat(client.stats().opened()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"0, 3", "0, 0", "1100, 3"})
    void aProxyMayCloseTheIdleSocketAtAnyGap(int gapMillis, int retries) throws InterruptedException {
        String table = table("v UInt8");
        try (var own = ClickHouse.connect(database.url(proxy) + "?retries=" + retries)) {
            List<Runnable> statements = List.of(
                    () -> own.insert(table, List.of(new Value(1))),
                    () -> own.execute("INSERT INTO " + table + " VALUES (2)"),
                    () -> own.execute("SELECT 1"));
            own.execute("SELECT 1");
            Thread.sleep(gapMillis);
            for (Runnable statement : statements) {
                proxy.cutAll();
                statement.run();
            }
        }
        assertThat(count(table)).isEqualTo(2);
    }
}
