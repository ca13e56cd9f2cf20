package dev.sluice.gateway;

import static dev.sluice.gateway.Rig.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.DeadLetter;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a sender is told, and what that promises. */
class AnswersTest extends BeforeServer {
    @Test
    void refusesWhatCanBeKnownAtOnce() {
        byte[] block = output("SELECT toUInt32(1) AS id, 'a' AS s FORMAT Native");

        assertRefused(rig.post("", "INSERT INTO other VALUES (1)"), 404, "(UNKNOWN_TABLE)");
        assertRefused(rig.post("", "INSERT INTO t (id, other) VALUES (1, 2)"), 400, "No such column other");
        assertRefused(rig.post(CSV + "&date_time_input_format=x", "1,a"), 400, "DateTimeInputFormat");
        assertRefused(
                Rig.send(rig.request(query("INSERT INTO t FORMAT Native")), Arrays.copyOf(block, block.length + 1)),
                400,
                "cannot read it as Native");

        assertThat(rig.gateway.traffic().count(Traffic.Fate.FORWARDED)).isZero();
        assertThat(rows("t")).isEmpty();
    }

    @Test
    void aBadRequestIsADeadLetterAloneAndWhole() throws IOException {
        rig.batchWait = Duration.ofHours(1);
        rig.start();
        String binary = query("INSERT INTO t FORMAT RowBinary");

        rig.insert(CSV, "1,a");
        rig.insert(CSV, "7,a\n8,\"open");
        rig.insert(CSV, "9,a\nten,a");
        rig.insert(CSV, "2,\"b\"");
        rig.insert(binary, "\7\0\0\0\5a");
        rig.insert(binary, "\3\0\0\0\1c");
        rig.insert("", "INSERT INTO t VALUES (7, 'open)");
        rig.insert("", "INSERT INTO t VALUES (7, nonsense(1))");
        rig.insert("", "INSERT INTO t VALUES (4, lower('D'))");
        rig.insert("", "INSERT INTO t FORMAT Parquet\nPAR1");
        rig.start();

        assertThat(rows("t")).isEqualTo("(1,'a'),(2,'b'),(3,'c'),(4,'d')");
        assertThat(deadLetters())
                .noneMatch(DeadLetter::unsure)
                .extracting(DeadLetter::message)
                .containsExactlyInAnyOrder(
                        "7,a\n8,\"open", "9,a\nten,a", "\7\0\0\0\5a", " (7, 'open)", " (7, nonsense(1))", "PAR1");
    }

    @Test
    void aTokenMakesARetryHarmlessAcrossRestarts() throws IOException {
        String once = CSV + "&insert_deduplication_token=k";
        db.execute("CREATE TABLE u AS t");

        rig.insert(once, "1,a");
        rig.insert(once, "1,a");
        rig.start();
        rig.insert("", "INSERT INTO t SETTINGS insert_deduplication_token = 'k' FORMAT CSV\n1,a");
        rig.insert(query("INSERT INTO u FORMAT CSV") + "&insert_deduplication_token=k", "1,a");
        rig.insert(CSV, "1,a");

        assertRefused(rig.post(once, "2,b"), 422, "already used for other data");
        assertThat(rows("t")).isEqualTo("(1,'a'),(1,'a')");
        assertThat(rows("u")).isEqualTo("(1,'a')");
    }

    @Tag("slow")
    @Test
    void aTokenIsForgottenAfterItsTime() throws Exception {
        rig.tokensKept = Duration.ZERO;
        rig.start();

        rig.insert(CSV + "&insert_deduplication_token=k", "1,a");
        Thread.sleep(1100);
        rig.insert(CSV + "&insert_deduplication_token=k", "1,a");

        assertThat(rows("t")).isEqualTo("(1,'a'),(1,'a')");
    }

    @Test
    void aSenderThatWaitsFindsItsRowsOrHearsTheirError() throws IOException {
        String waiting = CSV + "&async_insert=1&wait_for_async_insert=1";

        rig.insert(waiting, "1,a");
        assertThat(db.query("SELECT count() FROM t").one(Long.class)).isOne();

        assertRefused(rig.post(waiting + "&insert_deduplication_token=k", "x,a"), 400, "the server cannot parse it");
        rig.start();
        assertRefused(rig.post(waiting + "&insert_deduplication_token=k", "x,a"), 400, "the server cannot parse it");
        assertThat(deadLetters()).hasSize(1);
    }

    @Test
    void aRequestMeansTheColumnsThatItsTableHadThen() throws IOException {
        rig.batchWait = Duration.ofHours(1);
        rig.start();

        rig.insert(CSV, "1,a");
        db.execute("ALTER TABLE t ADD COLUMN first UInt8 DEFAULT 9 FIRST");
        rig.insert(CSV, "8,2,b");
        rig.start();

        assertThat(rows("t")).isEqualTo("(8,2,'b'),(9,1,'a')");
    }

    @Test
    void aRequestWhoseColumnIsGoneIsADeadLetter() throws IOException {
        rig.batchWait = Duration.ofHours(1);
        rig.start();

        rig.insert(CSV, "1,a");
        db.execute("ALTER TABLE t DROP COLUMN s");
        rig.start();

        assertThat(deadLetters())
                .singleElement()
                .matches(letter -> letter.reason().contains("has no column s"));
    }

    @Test
    @Tag("slow")
    void oneTablesTroubleDoesNotHoldUpAnothers() {
        fix();
        db.execute("CREATE TABLE u AS t");
        db.execute("CREATE MATERIALIZED VIEW v ENGINE = Null AS SELECT throwIf(id = 1) AS x FROM t");

        rig.insert(CSV, "1,a");
        rig.awaitPause();
        rig.insert(query("INSERT INTO u FORMAT CSV") + "&wait_for_async_insert=1", "2,b");

        assertThat(new String(output("SELECT * FROM u"), UTF_8)).isEqualTo("2\tb\n");
        db.execute("DROP VIEW v");
        assertThat(rows("t")).isEqualTo("(1,'a')");
    }
}
