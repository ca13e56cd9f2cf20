package dev.sluice.gateway;

import static dev.sluice.gateway.Rig.query;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.FaultProxy;
import dev.sluice.pipeline.DeadLetter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** DDL just before a request, or while it is queued, neither alters nor loses its values. */
class ChangedTableTest extends BeforeServer {
    private static final String ONCE = CSV + "&insert_deduplication_token=k";

    private void holdBatches() throws IOException {
        rig.batchWait = Duration.ofHours(1);
        rig.start();
    }

    private void replaceTable(String columns) {
        db.execute("CREATE OR REPLACE TABLE t (" + columns + ") ENGINE = MergeTree ORDER BY tuple()");
    }

    private void send(String format, String select) {
        rig.insert(rig.request(query("INSERT INTO t FORMAT " + format)), output(select + " FORMAT " + format));
    }

    private void sendJson(String... requests) {
        for (String request : requests) rig.insert(query("INSERT INTO t FORMAT JSONEachRow"), request);
    }

    private List<String> reasons() {
        return deadLetters().stream().map(DeadLetter::reason).toList();
    }

    @Test
    void valuesAreReadWithTheTypesThatTheyWereWrittenFor() throws IOException {
        replaceTable("n UInt32, d Decimal(9, 2), at DateTime64(3, 'UTC'), e Enum8('a' = 1, 'b' = 2)");
        holdBatches();
        List<String> formats = List.of("RowBinary", "RowBinaryWithNames", "Native", "CSV", "JSONCompact");
        for (String format : formats) {
            send(format, """
                    SELECT 7::UInt32 AS n, 9.5::Decimal(9, 2) AS d, '2026-01-02 03:04:05.678'::DateTime64(3, 'UTC') AS at,
                        'a'::Enum8('a' = 1, 'b' = 2) AS e""");
        }

        replaceTable("n UInt64, d Decimal(9, 4), at DateTime64(6, 'UTC'), e Enum8('b' = 1, 'a' = 2)");
        rig.start();

        assertThat(reasons()).isEmpty();
        assertThat(rows("t"))
                .isEqualTo(",(7,9.5,'2026-01-02 03:04:05.678000','a')"
                        .repeat(formats.size())
                        .substring(1));
    }

    @Test
    void aBinaryValueThatTheNewTypeWouldAlterIsADeadLetter() throws IOException {
        replaceTable("n Nullable(UInt32), d Decimal(9, 2), at DateTime64(3), f Nullable(Float64)");
        holdBatches();
        for (String row : List.of(
                "1, 1, 0, NULL",
                "300, 1, 0, NULL",
                "NULL, 1, 0, NULL",
                "1, 1.25, 0, NULL",
                "1, 1, '1970-01-02 00:00:01.5', NULL",
                "1, 1, 0, 0.1"))
            send(
                    "RowBinary",
                    "SELECT * FROM values('n Nullable(UInt32), d Decimal(9, 2), at DateTime64(3), f Nullable(Float64)', ("
                            + row + "))");

        replaceTable("n UInt8, d Decimal(9, 1), at DateTime('UTC'), f Nullable(Float32)");
        rig.start();

        assertThat(reasons()).hasSize(5).allMatch(reason -> reason.contains("has changed from"));
        assertThat(rows("t")).isEqualTo("(1,1,'1970-01-01 00:00:00',NULL)");
    }

    @Test
    void textThatTheNewTypeWouldReadOtherwiseIsADeadLetter() throws IOException {
        replaceTable("n Nullable(UInt32), at DateTime64(3, 'UTC'), e Enum8('a' = 1, 'b' = 2)");
        holdBatches();
        sendJson("{\"n\":3,\"e\":\"a\"}", "{\"n\":300}", "{\"n\":null}", "{\"at\":1767323045678}", "{\"e\":1}");

        replaceTable("n UInt8, at DateTime64(6, 'UTC'), e Enum8('b' = 1, 'a' = 2)");
        rig.start();

        assertThat(reasons()).hasSize(4).allMatch(reason -> reason.contains("has changed from"));
        assertThat(rows("t")).isEqualTo("(3,'1970-01-01 00:00:00.000000','a')");
    }

    @Test
    void aFieldWhoseColumnIsGoneIsADeadLetter() throws IOException {
        holdBatches();
        sendJson("{\"id\":1,\"s\":\"a\"}", "{\"id\":2,\"never\":0}");
        for (String format : List.of("CSVWithNames", "RowBinaryWithNames", "Native"))
            send(format, "SELECT 3::UInt32 AS id, 'c' AS s");

        db.execute("ALTER TABLE t RENAME COLUMN s TO text");
        rig.start();

        assertThat(reasons()).hasSize(4).allMatch(reason -> reason.contains("the column s was dropped or renamed"));
        assertThat(rows("t")).isEqualTo("(2,'')");
    }

    @Test
    void aRequestJustAfterAChangeMeansTheNewOrder() {
        replaceTable("a UInt8, b UInt8");
        rig.insert(CSV, "1,2");
        db.execute("ALTER TABLE t MODIFY COLUMN b UInt8 FIRST");
        rig.insert(CSV, "4,3");

        assertThat(rows("t")).isEqualTo("(2,1),(4,3)");
        db.execute("DROP TABLE t");
        assertRefused(rig.post(CSV, "5,6"), 404, "UNKNOWN_TABLE");
    }

    @Test
    void aTokenEndsWithTheTableThatHasItsRows() throws IOException {
        rig.insert(ONCE, "1,a");
        rig.start();
        rig.insert(ONCE, "1,a");
        assertThat(rows("t")).isEqualTo("(1,'a')");

        replaceTable("id UInt32, s String");
        rig.insert(ONCE, "1,a");
        rig.insert(ONCE, "1,a");

        assertThat(rows("t")).isEqualTo("(1,'a')");
    }

    @Test
    void aTokenFollowsItsQueuedRequestIntoANewTable() throws IOException {
        holdBatches();
        rig.insert(ONCE, "1,a");

        replaceTable("id UInt32, s String");
        rig.insert(ONCE, "1,a");
        rig.start();
        rig.insert(ONCE, "1,a");
        rig.start();

        assertThat(rows("t")).isEqualTo("(1,'a')");
    }

    /** Runs the requests while ClickHouse is out of reach of a gateway that has just started. */
    private void duringAnOutage(Runnable requests, Runnable afterwards) throws IOException {
        String url = rig.url;
        try (FaultProxy gone = FaultProxy.to(engine.port())) {
            rig.url = url.replace(":" + engine.port(), ":" + gone.port());
        }
        rig.start();
        requests.run();
        afterwards.run();
        rig.url = url;
        rig.start();
    }

    @Test
    void anOutageTakesNoRowsWhoseMeaningNeedsATableThatWasNeverSeen() throws IOException {
        rig.insert(CSV, "1,a");
        db.execute("CREATE TABLE other AS t");
        duringAnOutage(
                () -> {
                    for (String format : List.of("CSV", "RowBinary", "Parquet"))
                        assertRefused(
                                rig.post(query("INSERT INTO other FORMAT " + format), "2,b"), 503, "what columns");
                    rig.insert(query("INSERT INTO other (s, id) FORMAT CSV"), "c,3");
                    send("RowBinary", "SELECT 4::UInt32, 'd'");
                },
                () -> {});

        assertThat(rows("other")).isEqualTo("(3,'c')");
        assertThat(rows("t")).isEqualTo("(1,'a'),(4,'d')");
    }

    @Test
    void rowsFromAnOutageThatCouldMeanEitherLayoutAreDeadLetters() throws IOException {
        replaceTable("a Decimal(9, 2), b Decimal(9, 2)");
        rig.insert(CSV, "1,1");
        rig.awaitDelivery();
        duringAnOutage(
                () -> {
                    send("RowBinary", "SELECT 2::Decimal(9, 2), 2::Decimal(9, 2)");
                    send("RowBinaryWithNamesAndTypes", "SELECT 3::Decimal(9, 2) AS a, 3::Decimal(9, 2) AS b");
                    rig.insert(CSV, "4,4");
                },
                () -> replaceTable("a Decimal(9, 4), b Decimal(9, 2)"));
        assertThat(rows("t")).isEqualTo("(3,3),(4,4)");

        rig.insert(CSV, "1,1");
        rig.awaitDelivery();
        duringAnOutage(() -> rig.insert(CSV, "5,6"), () -> replaceTable("b Decimal(9, 2), a Decimal(9, 4)"));

        assertThat(rows("t")).isEmpty();
        assertThat(reasons()).hasSize(2).allMatch(reason -> reason.contains("may be meant either way"));
    }

    @Test
    void textFromAnOutageIsStoredAfterAColumnIsAdded() throws IOException {
        rig.insert(CSV, "1,a");
        duringAnOutage(() -> rig.insert(CSV, "2,b"), () -> db.execute("ALTER TABLE t ADD COLUMN n UInt8 FIRST"));

        assertThat(rows("t")).isEqualTo("(0,1,'a'),(0,2,'b')");
    }
}
