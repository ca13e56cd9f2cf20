package dev.sluice.gateway;

import static dev.sluice.gateway.Rig.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The known faults of clickhouse-bulk, each shown absent. Those of credentials are in RightsTest, and of dumps in DumpTest. */
class BulkFaultsTest extends BeforeServer {
    /** Makes all requests until the next start share their batches. */
    private void holdBatches() throws IOException {
        rig.batchWait = Duration.ofHours(1);
        rig.start();
    }

    private long parts() {
        return db.query(
                        "SELECT max(max_block_number) FROM system.parts WHERE database = currentDatabase() AND table = 't'")
                .one(Long.class);
    }

    private String metrics() {
        return Rig.send(rig.bare("/metrics")).body();
    }

    @Test
    void deliveryGoesOnAfterAServerErrorAndTheMetricsShowTheTrouble() {
        fix();
        db.execute("CREATE MATERIALIZED VIEW v ENGINE = Null AS SELECT throwIf(id = 1) AS x FROM t");
        rig.insert(CSV, "1,a");
        rig.awaitPause();
        rig.insert(CSV, "x,b");
        assertThat(metrics()).contains("\nch_queued_dumps 1\n");

        db.execute("DROP VIEW v");

        assertThat(rows("t")).isEqualTo("(1,'a')");
        rig.await(() -> metrics().contains("\nch_sent_count 2\n"));
        assertThat(metrics().lines().filter(line -> !line.startsWith("#")))
                .containsExactly(
                        "ch_received_count 2",
                        "ch_sent_count 2",
                        "ch_dump_count 1",
                        "ch_queued_dumps 0",
                        "ch_good_servers 1",
                        "ch_bad_servers 0");
        assertThat(Rig.send(rig.bare("/status")).body()).isEqualTo("{\"status\":\"ok\"}\n");
    }

    @Test
    void spellingOrderAndIdsOfOneRequestMakeNoGroupsOfTheirOwn() throws IOException {
        holdBatches();

        rig.insert("", "\n  INSERT INTO t VALUES (1,'a');");
        rig.insert("wait_end_of_query=1&" + query("insert  into `t` (id,s) values"), "(2,'a');\n");
        for (int id = 3; id <= 4; id++) {
            String ids = "query_id=" + UUID.randomUUID() + "&session_id=" + UUID.randomUUID();
            rig.insert(ids, "INSERT INTO " + database.name() + ".t FORMAT Values (" + id + ",'a')");
        }

        assertThat(rig.inserts.groups()).hasSize(1);
        rig.start();
        assertThat(rows("t")).isEqualTo("(1,'a'),(2,'a'),(3,'a'),(4,'a')");
        assertThat(parts()).isOne();
    }

    @Test
    void aRequestOfManyRowsIsAnsweredAndCounted() {
        HttpResponse<String> answer = rig.post(
                query("INSERT INTO t FORMAT JSONCompactEachRow") + "&query_id=mine", "[1,\"a\"]\n".repeat(20_000));

        assertThat(answer.headers().firstValue("X-ClickHouse-Summary")).hasValue("{\"written_rows\":\"20000\"}");
        assertThat(answer.headers().firstValue("X-ClickHouse-Query-Id")).hasValue("mine");
        rig.awaitDelivery();
        assertThat(db.query("SELECT count() FROM t").one(Long.class)).isEqualTo(20_000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLostReplyMakesNoDuplicates(boolean deduplicates) throws IOException {
        if (deduplicates) fix();
        try (var proxy = FaultProxy.to(engine.port())) {
            rig.url = database.url(proxy) + "?compression=none";
            rig.start();
            // In the inserted block, the value follows its length.
            proxy.injectAfter("\11lostreply", Fault.CUT, Direction.TO_CLIENT, 0);
            rig.insert(CSV, "1,lostreply");

            // The cut can also end the insert before it commits. If nothing proves that, the request is set aside.
            String stored = rows("t");
            if (stored.isEmpty()) assertThat(deadLetters()).hasSize(1);
            else assertThat(stored).isEqualTo("(1,'lostreply')");
            assertThat(proxy.fired()).isTrue();
        }
        assertThat(deadLetters()).allMatch(letter -> letter.unsure() && !deduplicates);
    }

    @Test
    void aSlowQueryHoldsNothingUpAndNoStatementIsRunTwice() throws IOException {
        int closedPort;
        try (var unused = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            closedPort = unused.getLocalPort();
        }
        try (var proxy = FaultProxy.to(engine.httpPort())) {
            rig.httpPorts = List.of(closedPort, proxy.port(), engine.httpPort());
            rig.start();
            proxy.injectAfter("SELECT", Fault.STALL, Direction.TO_CLIENT, 0);
            var slow = Rig.HTTP.sendAsync(rig.request(query("SELECT 1")).build(), BodyHandlers.ofString());
            rig.await(proxy::fired);
            rig.insert(CSV + "&wait_for_async_insert=1", "1,a");
            assertThat(Rig.send(rig.bare("/ping")).body()).isEqualTo("Ok.\n");
            proxy.resume();
            assertThat(slow.join().body()).isEqualTo("1\n");

            proxy.injectAfter("INSERT", Fault.CUT, Direction.TO_CLIENT, 0);
            assertRefused(rig.post("", "INSERT INTO t SELECT 2, 'b'"), 502, "may have run it");
        }
        assertThat(rows("t")).isEqualTo("(1,'a'),(2,'b')");
    }

    @Test
    void insertSelectAndOtherStatementsAreForwardedWithTheirHeaders() {
        assertThat(rig.post("", "INSERT INTO t SELECT 1, 'values'").statusCode())
                .isEqualTo(200);
        assertThat(rig.post(query("INSERT INTO t SELECT n, 'b' FROM input('n UInt8') FORMAT CSV"), "2")
                        .statusCode())
                .isEqualTo(200);

        HttpResponse<String> answer = rig.post("", "SELECT * FROM t ORDER BY id FORMAT CSV");

        assertThat(answer.body()).isEqualTo("1,\"values\"\n2,\"b\"\n");
        assertThat(answer.headers().firstValue("X-ClickHouse-Format")).hasValue("CSV");
        assertRefused(rig.post(query("SELECT nonsense"), ""), 404, "UNKNOWN_IDENTIFIER");
    }

    @Test
    void whiteSpaceAtTheEndsOfDataIsData() {
        db.execute("CREATE TABLE texts (a String, b String) ENGINE = MergeTree ORDER BY a");

        rig.insert("", "INSERT INTO texts FORMAT TSV\n\tx\ny\t");
        rig.insert("", "INSERT INTO t FORMAT RowBinary\n\n\0\0\0\1 ");

        assertThat(rows("texts")).isEqualTo("('','x'),('y','')");
        assertThat(rows("t")).isEqualTo("(10,' ')");
    }

    @Test
    void headersAndBinaryBlocksAreJoinedWithNothingBetweenThem() throws IOException {
        holdBatches();
        List<String> formats = List.of("CSVWithNames", "Native", "RowBinaryWithNames", "Parquet");

        for (String format : formats) {
            byte[] data = output("SELECT 'a' AS s, toUInt32(1) AS id FORMAT " + format);
            for (int i = 0; i < 2; i++) rig.insert(rig.request(query("INSERT INTO t FORMAT " + format)), data);
        }
        rig.start();

        assertThat(new String(output("SELECT *, count() FROM t GROUP BY ALL"), UTF_8))
                .isEqualTo("1\ta\t8\n");
        assertThat(parts()).isEqualTo(formats.size());
    }

    @Test
    void keywordsInNamesAndInDataAreText() {
        db.execute("CREATE TABLE my_values (`VALUES` String) ENGINE = MergeTree ORDER BY tuple()");

        rig.insert("", "INSERT INTO my_values (`VALUES`) FORMAT TSV\nx VALUES y");
        rig.insert("", "insert into my_values format TSV\n values FORMAT z");

        assertThat(rows("my_values")).isEqualTo("(' values FORMAT z'),('x VALUES y')");
    }

    @Test
    void aGroupThatHoldsRowsIsNeverClosedAsIdle() throws IOException {
        holdBatches();
        rig.insert(CSV, "1,a");

        rig.inserts.closeIdleGroups(Duration.ZERO);
        assertThat(rig.inserts.groups()).hasSize(1);

        rig.batchWait = Duration.ZERO;
        rig.start();
        rig.insert(CSV, "2,b");
        rig.await(() -> rig.inserts.delivered().rows() == 1);
        rig.inserts.closeIdleGroups(Duration.ZERO);
        assertThat(rig.inserts.groups()).isEmpty();
        rig.insert(CSV, "3,c");
        rig.await(() -> rig.inserts.delivered().rows() == 2);
        assertThat(rig.inserts.activities().values())
                .as("a sender's counts outlast its group")
                .singleElement()
                .matches(activity -> activity.summary().rows() == 2 && activity.consumers() == 1);
        assertThat(rows("t")).isEqualTo("(1,'a'),(2,'b'),(3,'c')");
    }
}
