package dev.sluice.client;

import static dev.sluice.client.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CancelTest extends ServerFixture {
    private static final String ENDLESS = "SELECT sleepEachRow(0.005) FROM system.numbers SETTINGS max_block_size = 1";

    enum Stop {
        CANCEL,
        TIME_OUT,
        INTERRUPT_VIRTUAL,
        INTERRUPT_PLATFORM
    }

    /** Runs the query on another thread, stops it once it is {@code ready}, and returns how it failed. */
    private static ConnectionException stop(Stop how, Query query, BooleanSupplier ready) {
        if (how == Stop.TIME_OUT) query.timeout(Duration.ofMillis(150));
        var call = new FutureTask<>(() -> {
            var failure = assertThatExceptionOfType(ConnectionException.class)
                    .isThrownBy(query::execute)
                    .actual();
            assertThat(Thread.interrupted()).isEqualTo(how.name().startsWith("INTERRUPT"));
            return failure;
        });
        Thread thread = (how == Stop.INTERRUPT_PLATFORM ? Thread.ofPlatform() : Thread.ofVirtual()).start(call);
        if (how != Stop.TIME_OUT) {
            await(ready);
            if (how == Stop.CANCEL) query.cancel();
            else thread.interrupt();
        }
        try {
            ConnectionException failure = call.get();
            assertThat(failure.isTimeout()).isEqualTo(how == Stop.TIME_OUT);
            assertThat(failure.isCancelled()).isEqualTo(how != Stop.TIME_OUT);
            return failure;
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CANCEL, false",
        "TIME_OUT, false",
        "INTERRUPT_VIRTUAL, false",
        "INTERRUPT_PLATFORM, false",
        "CANCEL, true"
    })
    void theServerStopsTheStatement(Stop how, boolean insert) {
        String id = "stopped-" + how + insert;
        String sql = insert ? "INSERT INTO " + table("v UInt8") + " " + ENDLESS : ENDLESS;
        try (var client = ClickHouse.connect(database.url() + "?pool_size=1")) {
            ConnectionException failure = stop(
                    how, client.query(sql).id(id), () -> count("system.processes WHERE query_id = '" + id + "'") > 0);
            if (how != Stop.TIME_OUT) assertThat(failure.wasSent()).isTrue();
            awaitEnd(id);
            assertThat(client.query("SELECT 7").one(Integer.class)).isEqualTo(7);
        }
    }

    @ParameterizedTest
    @EnumSource
    void endsTheWaitForAConnection(Stop how) {
        try (var client = ClickHouse.connect(database.url() + "?pool_size=1&acquire_timeout=1h");
                Session unused = client.session()) {
            var failure =
                    stop(how, client.query("SELECT 1"), () -> client.stats().waiting() == 1);
            assertThat(failure.wasSent()).isFalse();
            assertThat(client.stats().waiting()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void endsALoginThatHangs(Stop how, Engine engine) {
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(database.url(proxy) + "?connect_timeout=1h")) {
            proxy.inject(Fault.STALL, Direction.TO_CLIENT, 0);
            assertThat(stop(how, client.query("SELECT 1"), proxy::fired).wasSent())
                    .isFalse();
            assertThat(client.stats().inUse()).isZero();
            assertThat(client.stats().connectFailures()).isZero();
        }
    }

    @Test
    void aResultThatIsClosedEarlyKeepsItsConnection() {
        // A server that is too busy to answer the Cancel in time costs the connection, so one success is enough.
        await(() -> {
            try (var client = ClickHouse.connect(database.url())) {
                client.query(ENDLESS).blocks().close();
                assertThat(client.query("SELECT 7").one(Integer.class)).isEqualTo(7);
                return client.stats().opened() == 1;
            }
        });
    }

    @Test
    void aServerThatIgnoresTheCancelLosesItsConnection(Engine engine) {
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(database.url(proxy))) {
            try (Result unused = client.query(ENDLESS).id("unheard").blocks()) {
                proxy.inject(Fault.DROP, Direction.TO_SERVER, 0);
            }
            assertThat(client.stats().idle()).isZero();
            assertThat(client.stats().inUse()).isZero();
        }
        awaitEnd("unheard");
    }

    @Test
    void aCancelledResultNeverLooksCompleteNorHarmsTheNext() throws InterruptedException {
        var random = new Random(2);
        try (var client = ClickHouse.connect(database.url() + "?pool_size=1")) {
            for (int i = 0; i < 150; i++) {
                Query query = client.query("SELECT number FROM numbers(50)")
                        .setting("max_block_size", 1)
                        .setting("interactive_delay", 1);
                long nanos = random.nextInt(4_000_000);
                Thread canceller = Thread.startVirtualThread(() -> {
                    LockSupport.parkNanos(nanos);
                    query.cancel();
                });
                try {
                    assertThat(query.list(Long.class)).hasSize(50);
                } catch (ConnectionException e) {
                    assertThat(e.isCancelled()).isTrue();
                }
                assertThat(client.query("SELECT number FROM numbers(9)").list(Long.class))
                        .hasSize(9);
                canceller.join();
            }
        }
    }

    @Test
    void readingOnAfterCancelFails() {
        try (Result result = db.query(ENDLESS).blocks()) {
            assertThat(result.next()).isNotNull();
            result.cancel();
            assertThatExceptionOfType(ConnectionException.class)
                    .isThrownBy(result::next)
                    .matches(ConnectionException::isCancelled);
        }
    }

    @Test
    void aResultThatSomeoneElseKillsDoesNotLookComplete() {
        try (Result result = db.query(ENDLESS).id("killed").blocks()) {
            db.execute("KILL QUERY WHERE query_id = 'killed'");
            assertThatExceptionOfType(ServerException.class)
                    .isThrownBy(() -> {
                        while (result.next() != null) {}
                    })
                    .withMessageContaining("QUERY_WAS_CANCELLED");
        }
    }

    @Test
    void aCancelledQueryDoesNotStart() {
        String table = table("v UInt8");
        Query query = db.query("INSERT INTO " + table + " VALUES (1)");
        query.cancel();
        assertThatExceptionOfType(ConnectionException.class)
                .isThrownBy(query::execute)
                .matches(e -> e.isCancelled() && !e.wasSent());
        assertThat(count(table)).isZero();
    }

    @Test
    void anOpenInsertIsNeverSentACancel(Engine engine) {
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(database.url(proxy))) {
            Query query =
                    client.query("INSERT INTO " + table("v UInt8") + " VALUES").id("left-open");
            try (Insert insert = query.openInsert()) {
                proxy.inject(Fault.DROP, Direction.TO_SERVER, 0);
                query.cancel();
                assertThatThrownBy(insert::finish).isInstanceOf(ConnectionException.class);
            }
            awaitEnd("left-open");
            assertThat(proxy.fired()).as("a byte was sent").isFalse();
        }
    }
}
