package dev.sluice.client;

import static dev.sluice.embedded.FaultProxy.Direction.TO_CLIENT;
import static dev.sluice.embedded.FaultProxy.Direction.TO_SERVER;
import static dev.sluice.embedded.FaultProxy.Fault.CUT;
import static dev.sluice.embedded.FaultProxy.Fault.DROP;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inserts over a line that breaks, into tables that do not deduplicate: any resend of stored rows would show. */
class InsertRetryTest extends ServerFixture {
    private static final String LAST_VALUE = "the last value";
    private static final List<Item> ONE = List.of(new Item(1, LAST_VALUE));

    record Item(int id, String s) {}

    private FaultProxy proxy;
    private ClickHouse client;
    private String table;

    @BeforeEach
    void connectThroughProxy(Engine engine) {
        proxy = FaultProxy.to(engine.port());
        // Uncompressed, so that the proxy can see a value go by.
        client = ClickHouse.connect(database.url(proxy) + "?compression=none");
        table = table("id UInt32, s LowCardinality(String)");
    }

    @AfterEach
    void closeProxy() {
        client.close();
        proxy.close();
    }

    @ParameterizedTest
    @EnumSource
    void anInsertThatSentNoRowsIsTriedAgain(Direction direction) {
        List<Item> rows =
                IntStream.range(0, 300).mapToObj(id -> new Item(id, "v" + id)).toList();
        proxy.injectAfter("INSERT INTO", CUT, direction, 0);
        client.insert(table, rows);
        assertThat(proxy.fired()).isTrue();
        assertThat(db.query("SELECT * FROM " + table).list(Item.class)).isEqualTo(rows);
    }

    @Test
    void aSocketThatWasClosedBetweenTwoInsertsCostsNothing() {
        client.insert(table, ONE);
        proxy.cutAll();
        client.into(table).insert(List.of(List.of(2, "b")));
        assertThat(count(table)).isEqualTo(2);
    }

    @Test
    void theQueryLogStandsInForALostReply() {
        proxy.injectAfter(LAST_VALUE, DROP, TO_CLIENT, 0);
        try (var impatient = impatientClient()) {
            impatient.insert(table, ONE);
        }
        assertThat(proxy.fired()).isTrue();
        assertThat(count(table)).isOne();
    }

    private ClickHouse impatientClient() {
        return ClickHouse.connect(database.url(proxy) + "?compression=none&socket_timeout=2s");
    }

    @Test
    void aTimeOutLeavesNoTimeForAnInquiry() {
        proxy.injectAfter(LAST_VALUE, DROP, TO_CLIENT, 0);
        assertThatExceptionOfType(UnknownOutcomeException.class)
                .isThrownBy(
                        () -> client.into(table).timeout(Duration.ofSeconds(2)).insert(ONE))
                .withMessageContaining("did not finish within 2000 ms");
        assertThat(client.stats().opened()).isOne();
    }

    @Test
    void aTryThatTheServerStillHoldsOpenIsLeftForANewId(Engine engine) throws IOException {
        try (var listener = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
                var server = new Socket(listener.getInetAddress(), engine.port());
                var relayed = ClickHouse.builder(database.url())
                        .hosts("127.0.0.1:" + listener.getLocalPort(), "127.0.0.1:" + engine.port())
                        .retries(1)
                        .build()) {
            Thread.startVirtualThread(new FutureTask<>(() -> relayUntilAnInsertOpens(listener, server)));
            relayed.into(table).insert(List.of(List.of(1, "a")));
            assertThat(count("system.processes WHERE query_kind = 'Insert' AND current_database = currentDatabase()"))
                    .isOne();
        }
        assertThat(count(table)).isOne();
    }

    /** Then it drops the client for good, and the server does not learn of that. */
    private static boolean relayUntilAnInsertOpens(ServerSocket listener, Socket server) throws IOException {
        try (Socket caller = listener.accept()) {
            listener.close();
            Thread.startVirtualThread(
                    new FutureTask<>(() -> caller.getInputStream().transferTo(server.getOutputStream())));
            byte[] bytes = new byte[1 << 16];
            for (int count; (count = server.getInputStream().read(bytes)) > 0; ) {
                if (new String(bytes, 0, count, ISO_8859_1).contains("columns format")) return true;
                caller.getOutputStream().write(bytes, 0, count);
            }
            return false;
        }
    }

    @Test
    @Tag("slow")
    void withoutTheLogALostReplyIsUnknown() {
        proxy.injectAfter(LAST_VALUE, DROP, TO_CLIENT, 0);
        try (var impatient = impatientClient()) {
            InsertInto into = impatient.into(table).setting("log_queries", 0);
            assertThatExceptionOfType(UnknownOutcomeException.class).isThrownBy(() -> into.insert(ONE));
        }
        assertThat(count(table)).isOne();
    }

    @Test
    @Tag("slow")
    void theLogDoesNotVouchForSeveralBlocks() {
        Stream<Item> large = IntStream.range(0, 10_000).mapToObj(id -> new Item(id, id + "x".repeat(1024)));
        proxy.injectAfter(LAST_VALUE, DROP, TO_CLIENT, 0);
        try (var impatient = impatientClient()) {
            assertThatExceptionOfType(UnknownOutcomeException.class)
                    .isThrownBy(() -> impatient.insert(table, Stream.concat(large, ONE.stream())));
        }
        assertThat(count(table)).isLessThanOrEqualTo(10_001);
    }

    @Test
    void aCutInsideTheRowsIsUnknownAndNotResent() {
        proxy.injectAfter(LAST_VALUE, CUT, TO_SERVER, 3);
        assertThatExceptionOfType(UnknownOutcomeException.class)
                .isThrownBy(() -> client.insert(table, ONE))
                .withMessageContainingAll(table, "is unknown", "1 rows")
                .withCauseInstanceOf(ConnectionException.class)
                .satisfies(e -> awaitEnd(e.queryId()));
        assertThat(count(table)).isZero();
    }

    /** The server has counted the rows by then, and stores them after some of these cuts and not after others. */
    @ParameterizedTest
    @ValueSource(strings = {"%s", "remote('127.0.0.1:%2$d', '%3$s', %1$s, 'default', '%4$s')"})
    @Tag("slow")
    void afterACutBehindTheRowsTheLogVouchesOnlyForWhatIsStored(String source, Engine engine) {
        db.execute("CREATE OR REPLACE TABLE shard (id UInt32, s String) ENGINE = MergeTree ORDER BY id");
        String name = db.query("SELECT currentDatabase()").one(String.class);
        db.execute("CREATE OR REPLACE TABLE front AS "
                + source.formatted("shard", engine.port(), name, engine.password()));
        InsertInto into = client.into("front").setting("prefer_localhost_replica", 0);
        Set<Long> outcomes = new HashSet<>();
        for (int at = LAST_VALUE.length(); at < LAST_VALUE.length() + 6; at++) {
            proxy.injectAfter(LAST_VALUE, CUT, TO_SERVER, at);
            long expected = 1;
            try {
                into.insert(List.of(new Item(at, LAST_VALUE)));
            } catch (UnknownOutcomeException e) {
                awaitEnd(e.queryId());
                expected = 0;
            }
            long stored = count("front WHERE id = " + at);
            assertThat(stored).as("cut at %d", at).isBetween(expected, 1L);
            outcomes.add(stored);
        }
        assertThat(outcomes).containsExactlyInAnyOrder(0L, 1L);
    }

    @Test
    void aSessionDoesNotReconnect() {
        try (Session session = client.session()) {
            proxy.injectAfter("INSERT INTO", CUT, TO_CLIENT, 0);
            assertThatExceptionOfType(ConnectionException.class).isThrownBy(() -> session.insert(table, ONE));
        }
        assertThat(count(table)).isZero();
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void whereverTheLineIsCutSuccessMeansOnceAndNothingMeansTwice(Direction direction) {
        Set<Boolean> outcomes = new HashSet<>();
        int step = direction == TO_SERVER ? 1 : 29;
        boolean struck = true;
        for (int at = 0; struck; at += step) {
            proxy.injectAfter("INSERT INTO", CUT, direction, at);
            String stored = table + " WHERE id = " + at;
            try {
                client.insert(table, List.of(new Item(at, "a")));
                assertThat(count(stored)).as("cut at %d", at).isOne();
                outcomes.add(true);
            } catch (UnknownOutcomeException e) {
                awaitEnd(e.queryId());
                assertThat(count(stored)).as("cut at %d", at).isLessThan(2);
                outcomes.add(false);
            }
            struck = proxy.fired();
        }
        assertThat(outcomes).contains(true);
        assertThat(count("(SELECT id FROM " + table + " GROUP BY id HAVING count() > 1)"))
                .isZero();
    }
}
