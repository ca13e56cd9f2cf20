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
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostsTest extends ServerFixture {
    private FaultProxy first;
    private FaultProxy second;

    @BeforeEach
    void startTwoHosts(Engine engine) {
        first = FaultProxy.to(engine.port());
        second = FaultProxy.to(engine.port());
    }

    @AfterEach
    void stopThem() {
        first.close();
        second.close();
    }

    private ClientBuilder both() {
        return ClickHouse.builder(database.url()).hosts(address(first), address(second));
    }

    private static String address(FaultProxy proxy) {
        return "127.0.0.1:" + proxy.port();
    }

    /** Opens a connection, and tells which host gave it: "1" or "2". */
    private String connect(ClickHouse client) {
        try (Session session = client.session()) {
            first.injectAfter("SELECT 1", Fault.CUT, Direction.TO_SERVER, 0);
            second.injectAfter("SELECT 1", Fault.CUT, Direction.TO_SERVER, 0);
            assertThatExceptionOfType(ConnectionException.class).isThrownBy(() -> session.execute("SELECT 1"));
            return first.fired() ? "1" : "2";
        }
    }

    @ParameterizedTest
    @CsvSource({"IN_ORDER, 1+", "ROUND_ROBIN, (12)+", "RANDOM, (?!(12)+$)(?=.*1).*2.*"})
    void opensInTheChosenOrder(Failover failover, String pattern) {
        try (var client = both().failover(failover).build()) {
            var hosts = new StringBuilder();
            for (int i = 0; i < 32; i++) hosts.append(connect(client));
            assertThat(hosts).matches(pattern);
        }
    }

    private void tripTheFirst(ClickHouse client) {
        for (int i = 0; i < 3; i++) {
            assertThat(client.stats().trippedHosts()).isEmpty();
            first.inject(Fault.CUT, Direction.TO_CLIENT, 0);
            client.session().discard();
        }
        assertThat(client.stats().trippedHosts()).containsExactly(address(first));
    }

    @Test
    void aHostThatKeepsFailingRestsUnlessNoOtherAnswers() {
        try (var client = both().build()) {
            tripTheFirst(client);
            assertThat(connect(client)).isEqualTo("2");
            second.inject(Fault.CUT, Direction.TO_CLIENT, 0);
            assertThat(connect(client)).isEqualTo("1");
            assertThat(client.stats().trippedHosts()).isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void aHostIsTriedAgainAfterItsRest() {
        try (var client = both().build()) {
            tripTheFirst(client);
            await(() -> connect(client).equals("1"));
            assertThat(client.stats().trippedHosts()).isEmpty();
        }
    }

    @Test
    void callersShareOneTryAtAHostThatIsDown() {
        try (var client =
                both().hosts(address(first)).connectTimeout(Duration.ofHours(1)).build()) {
            for (int i = 0; i < 3; i++) {
                first.inject(Fault.CUT, Direction.TO_CLIENT, 0);
                assertThatExceptionOfType(ConnectionException.class).isThrownBy(client::session);
            }
            first.inject(Fault.STALL, Direction.TO_CLIENT, 0);
            var prober = new FutureTask<>(client::session);
            Thread.startVirtualThread(prober);
            await(first::fired);
            var follower = new FutureTask<>(client::session);
            Thread waiting = Thread.startVirtualThread(follower);
            await(() -> waiting.getState() == Thread.State.TIMED_WAITING);
            first.cutAll();
            // The fault is spent, so a try of the follower's own would succeed.
            for (var caller : List.of(prober, follower))
                assertThatThrownBy(caller::get).hasCauseInstanceOf(ConnectionException.class);
            assertThat(connect(client)).isEqualTo("1");
        }
    }

    @Test
    void aFailureNamesEveryHost() {
        first.inject(Fault.CUT, Direction.TO_CLIENT, 0);
        second.inject(Fault.CUT, Direction.TO_CLIENT, 0);
        try (var client = both().retries(0).build()) {
            assertThatExceptionOfType(ConnectionException.class)
                    .isThrownBy(() -> client.execute("SELECT 1"))
                    .matches(e -> !e.wasSent())
                    .withMessageContainingAll(address(first), address(second));
        }
    }

    /** The engine takes no tokens, so this sees only what is sent. */
    @Test
    void eachConnectionAsksForItsToken() {
        var tokens = new AtomicInteger();
        try (var client = ClickHouse.builder()
                .hosts(address(first))
                .jwt(() -> "secret" + tokens.incrementAndGet())
                .build()) {
            for (int i = 1; i <= 2; i++) {
                first.injectAfter("\024 JWT AUTHENTICATION \007secret" + i, Fault.CUT, Direction.TO_SERVER, 0);
                assertThatExceptionOfType(ConnectionException.class).isThrownBy(client::session);
                assertThat(first.fired()).isTrue();
            }
            assertThatExceptionOfType(ServerException.class)
                    .isThrownBy(client::session)
                    .matches(e -> !e.wasSent())
                    .withMessageNotContaining("secret");
            assertThat(client.toString()).doesNotContain("secret");
        }
    }
}
