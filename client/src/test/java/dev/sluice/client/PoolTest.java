package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoolTest extends ServerFixture {
    record Row(int v) {}

    private ClickHouse poolOf(int size) {
        return ClickHouse.connect(database.url() + "?acquire_timeout=1&pool_size=" + size);
    }

    private static int localPort(Queries client) {
        return client.query("SELECT port FROM system.processes WHERE query_id = queryID()")
                .one(Integer.class);
    }

    @Test
    void usesAConnectionAgainEvenAfterAnError() {
        try (var client = poolOf(5)) {
            int port = localPort(client);
            assertThatThrownBy(() -> client.execute("SELECT throwIf(1)")).isInstanceOf(ServerException.class);
            assertThat(localPort(client)).isPositive().isEqualTo(port);
        }
    }

    @Test
    void saysWhyNoConnectionCameFree() {
        try (var client = poolOf(1)) {
            try (Session only = client.session()) {
                assertThatExceptionOfType(ConnectionException.class)
                        .isThrownBy(() -> client.execute("SELECT 1"))
                        .matches(ConnectionException::isTimeout)
                        .withMessageContainingAll("in 1000 ms", "all 1 are in use", "pool_size");
                assertThat(localPort(only)).isPositive();
            }
            assertThat(localPort(client)).isPositive();
        }
    }

    @Test
    void manyThreadsShareFewConnections() throws Exception {
        try (var client = ClickHouse.connect(database.url() + "?pool_size=3");
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> answers = IntStream.range(0, 100)
                    .mapToObj(i -> threads.submit(
                            () -> client.query("SELECT {i:UInt8}").param("i", i).one(Integer.class)))
                    .toList();
            for (int i = 0; i < answers.size(); i++)
                assertThat(answers.get(i).get()).isEqualTo(i);
        }
    }

    @Test
    void noFailureKeepsItsSlot() {
        String table = table("v UInt8, CONSTRAINT small CHECK v < 5");
        try (var client = poolOf(1)) {
            List<Runnable> failures = List.of(
                    () -> client.execute("SELEC"),
                    () -> client.query("SELECT 1").setting("no_such_setting", 1).execute(),
                    () -> client.execute("SELECT throwIf(number = 200000) FROM system.numbers"),
                    () -> client.execute("SELECT sumState(1)"),
                    () -> client.query("SELECT number FROM system.numbers").one(Long.class),
                    () -> client.query("SELECT 'a' FROM system.numbers").list(Long.class),
                    () -> client.execute("INSERT INTO " + table + " VALUES"),
                    () -> client.insert("missing", List.of(new Row(1))),
                    () -> client.insert(table, List.of(new Row(9))),
                    () -> client.insert(table, List.of(new Row(-1))));
            for (Runnable failure : failures) {
                assertThatThrownBy(failure::run)
                        .isInstanceOfAny(
                                ServerException.class, ProtocolException.class, IllegalArgumentException.class);
                assertThat(client.query("SELECT 7").one(Integer.class)).isEqualTo(7);
            }
        }
    }

    @Test
    void theServerStopsAnAbandonedQuery() {
        try (var client = poolOf(1)) {
            client.query("SELECT number FROM system.numbers")
                    .id("abandoned-query")
                    .blocks()
                    .close();
            assertThat(client.query("SELECT 7").one(Integer.class)).isEqualTo(7);
            awaitEnd("abandoned-query");
        }
    }

    @Test
    @Tag("slow")
    void survivesCallsThatAreInterruptedOrTimedOutAtRandom() throws InterruptedException {
        var random = new Random(1);
        try (var client = poolOf(2)) {
            for (int i = 0; i < 1000; i++) {
                boolean interrupt = random.nextBoolean();
                long nanos = 1L + random.nextInt(3_000_000);
                Query query = client.query("SELECT " + i);
                if (!interrupt) query.timeout(Duration.ofNanos(nanos));
                var call = new FutureTask<>(() -> query.one(Integer.class));
                Thread thread = Thread.startVirtualThread(call);
                if (interrupt) {
                    LockSupport.parkNanos(nanos);
                    thread.interrupt();
                }
                try {
                    assertThat(call.get()).isEqualTo(i);
                } catch (ExecutionException e) {
                    assertThat(e).hasCauseInstanceOf(ConnectionException.class);
                }
            }
            try (Session first = client.session();
                    Session second = client.session()) {
                assertThat(localPort(first)).isNotEqualTo(localPort(second));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET log_comment = 'leaked'",
                "/* /* a */ b */ set log_comment = 'leaked'",
                "// a\nUSE system",
                "CREATE TEMPORARY TABLE leaked (v UInt8)",
                "CREATE OR REPLACE TEMPORARY TABLE leaked (v UInt8)"
            })
    void stateLastsForASessionAndReachesNoOtherCaller(String change) {
        String sql =
                "SELECT toString((getSetting('log_comment'), currentDatabase(), countIf(is_temporary))) FROM system.tables WHERE name = 'leaked'";
        try (var client = poolOf(1)) {
            String clean = client.query(sql).one(String.class);
            client.execute(change);
            assertThat(client.query(sql).one(String.class)).isEqualTo(clean);
            try (Session session = client.session()) {
                session.execute(change);
                assertThat(session.query(sql).one(String.class)).isNotEqualTo(clean);
            }
            assertThat(client.query(sql).one(String.class)).isEqualTo(clean);
        }
    }

    @Test
    void aSessionRunsOneStatementAtATime() {
        try (Session session = db.session();
                Result open = session.query("SELECT number FROM system.numbers").blocks()) {
            assertThatIllegalStateException().isThrownBy(() -> session.execute("SELECT 1"));
            assertThat(open.next()).isNotNull();
        }
    }

    @Test
    void aResultThatOutlivesItsSessionFailsRatherThanEnds() {
        Result result;
        try (Session session = db.session()) {
            result = session.query("SELECT number FROM system.numbers").blocks();
        }
        assertThatThrownBy(() -> {
                    while (result.next() != null) {}
                })
                .isInstanceOf(ConnectionException.class);
    }

    @Test
    void aSecondCloseLeavesTheNextBorrowerAlone() {
        String table = table("v UInt8");
        try (var client = poolOf(1)) {
            Session session = client.session();
            session.close();
            Insert first = client.query("INSERT INTO " + table + " VALUES").openInsert();
            first.finish();
            try (Insert second =
                    client.query("INSERT INTO " + table + " VALUES").openInsert()) {
                first.close();
                session.discard();
                second.sample().append(1);
                second.send(second.sample());
                second.finish();
            }
            assertThatIllegalStateException().isThrownBy(() -> session.execute("SELECT 1"));
        }
        assertThat(count(table)).isOne();
    }

    @Test
    void replacesAnIdleSocketThatAProxyClosed(Engine engine) {
        String table = table("v UInt8");
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(database.url(proxy))) {
            client.insert(table, List.of(new Row(1)));
            proxy.cutAll();
            client.insert(table, List.of(new Row(2)));
        }
        assertThat(count(table)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CUT", "STALL"})
    void triesTheNextHost(Fault fault, Engine engine) {
        try (var broken = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(
                        database.url().replace("@", "@127.0.0.1:" + broken.port() + ",") + "?connect_timeout=2")) {
            broken.inject(fault, Direction.TO_CLIENT, 0);
            assertThat(client.query("SELECT 7").one(Integer.class)).isEqualTo(7);
            assertThat(broken.fired()).isTrue();
        }
    }

    @Test
    void aClosedClientLetsItsStatementsEndAndStartsNoMore() {
        var client = poolOf(1);
        try (var rows = client.query("SELECT number FROM numbers(200000)").stream(Long.class)) {
            client.close();
            assertThat(rows.count()).isEqualTo(200_000);
        }
        assertThatIllegalStateException().isThrownBy(() -> client.execute("SELECT 1"));
    }
}
