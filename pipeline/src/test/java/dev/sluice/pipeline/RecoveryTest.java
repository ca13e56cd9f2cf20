package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.Sql;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A worker dies with a batch in doubt, the world changes, and another settles it on the real server. */
class RecoveryTest extends OnServer {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBadMessageAndItsNeighboursEndUpOnceAfterACrash(boolean beforeSending) throws InterruptedException {
        createSafe(PARTITIONED);
        var source = ListSource.of("{\"id\":1}", "{\"id\":", "{\"id\":3}");
        crash(source, beforeSending);

        load(source);

        assertThat(ids()).containsExactly(1, 3);
        assertThat(deadLetters())
                .singleElement()
                .matches(letter -> letter.message().equals("{\"id\":") && !letter.unsure());
    }

    @Test
    void theQueryLogSettlesABatchOnATableWithoutTheMarker() throws InterruptedException {
        createWithWindowOnly(PARTITIONED);
        var source = ListSource.of(rows(10, 3));
        crash(source, false);
        overflowWindow();

        assertThat(load(source).unsure()).isZero();
        assertThat(ids()).isEqualTo(upTo(10));
    }

    @Test
    void withNoProofTheBatchIsUnsureAndThePipelineGoesOn() throws InterruptedException {
        createWithWindowOnly(PARTITIONED);
        var source = ListSource.of(rows(10, 3));
        crashAfterLanding(source);
        source.add(1, List.of("{\"id\":10}"));

        assertThat(load(source).unsure()).isEqualTo(10);
        assertThat(ids()).isEqualTo(upTo(11));
        assertThat(deadLetters()).hasSize(10).allMatch(DeadLetter::unsure);
    }

    @Test
    @Tag("slow")
    void aReplacingTableWithItsVersionInTheMessageIsResent() throws InterruptedException {
        createWithWindowOnly("(id UInt32, p UInt32) ENGINE = ReplacingMergeTree(p) ORDER BY id");
        var source = ListSource.of(rows(10, 3));
        crashAfterLanding(source);
        db.execute("INSERT INTO t VALUES (4, 99)");

        assertThat(load(source).unsure()).isZero();
        assertThat(db.query("SELECT p FROM t FINAL ORDER BY id").list(Integer.class))
                .containsExactly(0, 1, 2, 0, 99, 2, 0, 1, 2, 0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"DELETE FROM t WHERE id < 4", "ALTER TABLE t DELETE WHERE id < 4 SETTINGS mutations_sync = 1"})
    void deletedRowsDoNotBringTheOthersBackTwice(String delete) throws InterruptedException {
        createSafe(PARTITIONED);
        var source = ListSource.of(rows(10, 3));
        crashAfterLanding(source);
        db.execute(delete);

        load(source);
        assertThat(ids()).containsExactly(4, 5, 6, 7, 8, 9);
    }

    @Test
    void replacedRowsDoNotBringTheOthersBackTwice() throws InterruptedException {
        createSafe("(id UInt32, p UInt32, newer Bool) ENGINE = ReplacingMergeTree PARTITION BY p ORDER BY id");
        var source = ListSource.of(rows(10, 3));
        crashAfterLanding(source);
        db.execute("INSERT INTO t VALUES (4, 1, true)");
        db.execute("OPTIMIZE TABLE t FINAL");

        load(source);
        assertThat(ids()).isEqualTo(upTo(10));
        assertThat(number("SELECT id FROM t FINAL WHERE newer")).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ADD CONSTRAINT c CHECK v != 300 | false
            ADD CONSTRAINT c CHECK v != 300 | true
            MODIFY COLUMN v UInt8           | false
            MODIFY COLUMN v UInt8           | true
            """)
    void aTableThatNowRefusesAStoredRowNeverGetsItTwiceOrAsAPlainDeadLetter(String change, boolean partly)
            throws InterruptedException {
        createSafe("(id UInt32, p UInt32, v UInt16) ENGINE = MergeTree PARTITION BY p ORDER BY id");
        var source = ListSource.of(upTo(12).stream()
                .map(id -> "{\"id\":%d,\"p\":%d,\"v\":%d}".formatted(id, id % 3, id < 3 ? 300 : 1))
                .toList());
        crashAfterLanding(source);
        if (partly) db.execute("ALTER TABLE t DROP PARTITION 2");
        db.execute("ALTER TABLE t " + change);

        load(source);

        assertThat(ids())
                .isEqualTo(upTo(12).stream().filter(id -> !partly || id != 2).toList());
        assertThat(deadLetters())
                .allMatch(letter -> letter.unsure() && letter.message().contains("300"));
        if (partly)
            assertThat(deadLetters()).anyMatch(letter -> letter.position().equals("p0@2"));
    }

    @Test
    void aPendingBatchKeepsItsMeaningWhenANewColumnTakesItsKeysField() throws InterruptedException {
        createSafe("(id UInt32, player_id UInt32) ENGINE = MergeTree PARTITION BY player_id ORDER BY id");
        var source = ListSource.of("{\"id\":0,\"playerId\":7}", "{\"id\":1,\"playerId\":8}");
        crashAfterLanding(source);
        db.execute("ALTER TABLE t ADD COLUMN playerId UInt32");

        assertThat(load(source).deadLetters()).isZero();
        assertThat(db.query("SELECT player_id FROM t ORDER BY id").list(Integer.class))
                .containsExactly(7, 8);
    }

    @Test
    void crashingAgainAndAgainWhileSettlingStoresEveryRowOnce() throws InterruptedException {
        createSafe(PARTITIONED);
        var source = new ListSource();
        source.add(2, Stream.concat(rows(20, 5).stream(), Stream.of("broken")).toList());
        crashAfterLanding(source);
        int firstLength = source.checkpoints().getFirst().announcement().length();
        for (int partition = 0; partition < 4; partition++) {
            db.execute("ALTER TABLE t DROP PARTITION " + partition);
            crash(source, true);
            crashAfterLanding(source);
        }
        assertThat(source.checkpoints().getFirst().announcement().length()).isLessThan(firstLength + 5);

        load(source);
        assertThat(ids()).isEqualTo(upTo(20));
        assertThat(deadLetters()).hasSize(1);
    }

    @Test
    @Tag("slow")
    void otherWritersMayOverflowTheWindowWhileTheWorkerIsDown() throws InterruptedException {
        createSafe(PARTITIONED + " SETTINGS non_replicated_deduplication_window = 100");
        var source = ListSource.of(rows(10, 3));
        crashAfterLanding(source);
        overflowWindow();

        load(source);
        assertThat(ids()).isEqualTo(upTo(10));
    }

    @Test
    void aPartThatWasLoggedButNeverCommittedIsStoredOnce() throws InterruptedException, IOException {
        createSafe(PARTITIONED);
        var source = ListSource.of(rows(9, 3));
        crashAfterLanding(source);
        // What a kill between the two steps leaves: the token in the log, and the part under its temporary name.
        Path part = Path.of(db.query(
                        "SELECT path FROM system.parts WHERE database = currentDatabase() AND table = 't' AND partition = '1'")
                .one(String.class));
        engine.kill();
        Files.move(part, part.resolveSibling("tmp_insert_" + part.getFileName()));
        engine.restart();
        assertThat(ids()).hasSize(6);

        load(source);
        assertThat(ids()).isEqualTo(upTo(9));
    }

    @Test
    void aBatchMaySpanMorePartitionsThanTheServersLimitAndTheWindow() throws InterruptedException {
        createSafe(PARTITIONED + " SETTINGS non_replicated_deduplication_window = 100");
        var source = ListSource.of(rows(300, 150));
        crashAfterLanding(source);
        db.execute("ALTER TABLE t DROP PARTITION 149");

        load(source);
        assertThat(ids()).isEqualTo(upTo(300));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(p, id % 2)",
                "toInt32(id * 37) % 200",
                "toString(p)",
                "nullIf(p, 1)",
                "toStartOfHour(toDateTime(1729990800 + 1800 * p, 'Europe/London') - 3600)",
                "twice",
                "n.a[1]"
            })
    void aRepairFindsThePartitionsOfAnyKey(String key) throws InterruptedException {
        createSafe(
                "(id UInt32, p UInt32, twice UInt32 MATERIALIZED 2 * p, `n.a` Array(UInt32) DEFAULT [p]) ENGINE = MergeTree PARTITION BY "
                        + key + " ORDER BY id SETTINGS allow_nullable_key = 1");
        var source = ListSource.of(rows(12, 4));
        crashAfterLanding(source);
        db.execute("ALTER TABLE t DROP PARTITION ID "
                + Sql.string(
                        db.query("SELECT _partition_id FROM t WHERE id = 2").one(String.class)));

        load(source);
        assertThat(ids()).isEqualTo(upTo(12));
    }

    @ParameterizedTest
    @ValueSource(strings = {"at", "(at, p)"})
    @Tag("slow")
    void aRetryThatFallsInTheNextPartitionStoresNothingTwice(String key) throws InterruptedException {
        createSafe("(id UInt32, p UInt32, at DateTime64(3) DEFAULT now64(3)) ENGINE = MergeTree PARTITION BY " + key
                + " ORDER BY id");
        var source = ListSource.of(rows(10, 3));
        crash(source, true);
        crashAfterLanding(source);

        assertThat(load(source).deadLetters()).isZero();
        assertThat(ids()).isEqualTo(upTo(10));
    }

    @Test
    void aTableThatWasExchangedForACopyIsNotGuessedAt() throws InterruptedException {
        createSafe(PARTITIONED);
        var source = ListSource.of(rows(10, 3));
        crashAfterLanding(source);
        db.execute("CREATE TABLE copy AS t");
        db.execute("INSERT INTO copy SELECT * FROM t");
        db.execute("EXCHANGE TABLES t AND copy");

        assertThat(load(source).unsure()).isEqualTo(10);
        assertThat(ids()).isEqualTo(upTo(10));
    }

    @Test
    void aUserWithTheDocumentedGrantsCanSettle(@TempDir Path dir) throws InterruptedException {
        String[] grants = {
            "GRANT SELECT, INSERT ON default.t",
            "GRANT CREATE TABLE, SELECT, INSERT ON default.sluice_*",
            "GRANT TABLE ENGINE ON MergeTree"
        };
        try (Engine own = Engine.builder(dir).user("loader", "secret", grants).start();
                ClickHouse admin = ClickHouse.connect(own.url())) {
            db.close();
            db = admin;
            createSafe(
                    "(id UInt32, p UInt32, n UInt8 DEFAULT 1, CONSTRAINT c CHECK id < 9) ENGINE = MergeTree PARTITION BY p ORDER BY id");
            db = ClickHouse.connect("clickhouse://loader:secret@127.0.0.1:" + own.port());
            var source = ListSource.of(rows(10, 3));
            crash(source, false);
            admin.execute("ALTER TABLE t DROP PARTITION 1");

            load(source);
            assertThat(ids()).isEqualTo(upTo(9));
            assertThat(deadLetters()).singleElement().matches(letter -> !letter.unsure());
        }
    }

    private void overflowWindow() {
        db.execute(
                "INSERT INTO t SELECT 1000, 1000 + number FROM numbers(110) SETTINGS max_partitions_per_insert_block = 0, insert_deduplication_token = 'others'");
        db.execute("DELETE FROM t WHERE id = 1000");
    }
}
