package dev.sluice.client;

import static dev.sluice.client.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PoolUpkeepTest extends ServerFixture {
    @Test
    void opensNothingUntilAStatementNeedsIt() {
        try (var client = ClickHouse.connect(database.url())) {
            assertThat(client.stats()).isEqualTo(new PoolStats(0, 0, 0, 0, 0, 0, List.of()));
            try (Session unused = client.session()) {
                client.execute("SELECT 1");
                assertThat(client.stats()).isEqualTo(new PoolStats(1, 1, 0, 2, 0, 0, List.of()));
            }
        }
    }

    @Test
    void keepsTheMinimumAndClosesTheRestWhenIdle() {
        try (var client = ClickHouse.connect(database.url() + "?pool_min=2&idle_timeout=1ms")) {
            await(() -> client.stats().idle() == 2 && client.stats().inUse() == 0);
            List.of(client.session(), client.session(), client.session()).forEach(Session::close);
            await(() -> client.stats().idle() == 2);
            assertThat(client.stats().opened()).isEqualTo(3);
        }
    }

    @Test
    void lendsNoConnectionPastItsLifetimeButLeavesOneInUse() throws InterruptedException {
        try (var client = ClickHouse.connect(database.url() + "?max_lifetime=1ms")) {
            try (Session session = client.session()) {
                Thread.sleep(2);
                session.execute("SELECT 1");
            }
            client.execute("SELECT 1");
            assertThat(client.stats().opened()).isEqualTo(2);
            await(() -> client.stats().idle() == 0);
        }
    }

    @Test
    void whatIsDroppedUnclosedGivesItsSlotBack() {
        String table = table("v UInt8");
        List<Function<ClickHouse, Object>> holders = List.of(
                client -> client.query("SELECT number FROM system.numbers").blocks(),
                client -> client.query("INSERT INTO " + table + " VALUES").openInsert(),
                client -> client.session()
                        .query("SELECT number FROM system.numbers")
                        .blocks());
        try (var client = ClickHouse.connect(database.url() + "?pool_size=1")) {
            for (var holder : holders) {
                assertThat(holder.apply(client) != null).isTrue();
                await(() -> {
                    System.gc();
                    return client.stats().inUse() == 0;
                });
                assertThat(client.query("SELECT 7").one(Integer.class)).isEqualTo(7);
            }
        }
    }

    @Test
    void aWaitInVainNamesTheLastConnectFailure(Engine engine) throws Exception {
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(
                        database.url(proxy) + "?pool_size=1&retries=0&acquire_timeout=1ms&connect_timeout=1h")) {
            proxy.inject(Fault.CUT, Direction.TO_CLIENT, 0);
            assertThatExceptionOfType(ConnectionException.class).isThrownBy(client::session);
            proxy.inject(Fault.STALL, Direction.TO_CLIENT, 0);
            var stalled = new FutureTask<>(client::session);
            Thread.startVirtualThread(stalled);
            await(proxy::fired);
            assertThatExceptionOfType(ConnectionException.class)
                    .isThrownBy(() -> client.execute("SELECT 1"))
                    .matches(e -> e.isTimeout() && !e.wasSent())
                    .withMessageContainingAll("all 1 are in use", "cannot connect to ClickHouse at 127.0.0.1");
            assertThat(client.stats().acquireTimeouts()).isOne();
            proxy.resume();
            stalled.get().close();
        }
    }
}
