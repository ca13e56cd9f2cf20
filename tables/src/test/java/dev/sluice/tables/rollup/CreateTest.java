package dev.sluice.tables.rollup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClickHouseException;
import dev.sluice.client.Insert;
import dev.sluice.client.column.Block;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Changes;
import dev.sluice.tables.rollup.PartitionCheck.Outcome;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CreateTest extends RollupFixture {
    @Test
    void everyMeasureIsRightWhetherOrNotPartsHaveMerged() {
        db.execute("""
                CREATE TABLE `odd table` (k LowCardinality(String), d Date, u UInt64, i Int64, n Nullable(Decimal(38, 4)), f Float64,
                    twice UInt64 ALIAS u % 100 * 2) ENGINE = MergeTree PARTITION BY (d, length(k)) ORDER BY k""");
        String insert = """
                INSERT INTO `odd table` SELECT toString(number % 12), number % 2, 18446744073709551615 - number, -9223372036854775807,
                    if(number % 3 = 0, NULL, toDecimal128('9999999999999999999999999999999999.9999', 4)), number / 10 - 4.75 FROM numbers(96)""";
        db.execute(insert);
        // The names are those of source columns, which the other measures must still see.
        Rollup rollup = Rollup.of("`odd rollup`", "`odd table`")
                .key("it's", "concat(k, '?{}')")
                .measure("u", "sum(u)")
                .measure("i", "sum(i)")
                .measure("n", "sum(n)")
                .measure("f", "sum(f)")
                .measure("k", "min(k)")
                .measure("most", "max(u)")
                .measure("mean", "avg(twice)")
                .measure("known", "count(n)")
                .measure("kinds", "uniq(u)")
                .measure("exactly", "uniqExact(twice)")
                .measure("median", "quantile(0.5)(twice)")
                .measure("top", "quantileExact(0.9)(f)");
        assertThat(rollups.create(rollup)).extracting(PartitionCheck::outcome).containsOnly(Outcome.EQUAL);
        db.execute("SYSTEM STOP MERGES `odd rollup_states`");
        db.execute(insert);
        db.execute(insert);

        List<String> expected = rows("""
                SELECT concat(k, '?{}') AS key, sum(toUInt256(u)), sum(toInt256(i)), sum(toDecimal256(n, 4)), round(sum(f), 6), min(k), max(u),
                    avg(twice), count(n), uniq(u), uniqExact(twice), quantile(0.5)(twice), quantileExact(0.9)(f)
                FROM `odd table` GROUP BY key ORDER BY key""");
        String read = "SELECT * REPLACE (round(f, 6) AS f) FROM `odd rollup` ORDER BY 1";
        assertThat(rows(read)).isEqualTo(expected).hasSize(12);
        db.execute("SYSTEM START MERGES `odd rollup_states`");
        db.execute("OPTIMIZE TABLE `odd rollup_states` FINAL");
        assertThat(rows(read)).isEqualTo(expected);
        assertThat(rollups.check(rollup.name(), List.of())).hasSize(4).allMatch(PartitionCheck::isRight);
    }

    @Test
    void anInsertThatWasOpenBeforeTheViewIsCountedOnce() throws Exception {
        bet("2026-01-05", 3);
        String columns = "SELECT name FROM system.columns WHERE database = currentDatabase() AND table = 'bets'";
        CompletableFuture<List<PartitionCheck>> creation;
        try (Insert open = db.query("INSERT INTO bets VALUES").openInsert()) {
            creation = CompletableFuture.supplyAsync(() -> rollups.create(DAILY));
            while (rows(columns).size() == 3 && !creation.isDone()) Thread.sleep(10);
            Thread.sleep(300);
            assertThat(creation).isNotDone();
            Block block = open.sample();
            block.append(Instant.parse("2026-01-05T00:00:00Z"), 1, BigDecimal.TEN);
            open.send(block);
            open.finish();
        }
        assertThat(creation.get()).extracting(PartitionCheck::outcome).containsOnly(Outcome.EQUAL);
        assertEqualsItsSource();
        assertThat(rows(columns)).containsExactly("at", "player", "amount");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"STOP", "START"})
    void theBackfillIsExactUnderWritersThatNeverPause(String merges) throws Exception {
        db.execute("ALTER TABLE bets MODIFY SETTING parts_to_delay_insert = 100000, parts_to_throw_insert = 100000");
        db.execute("SYSTEM " + merges + " MERGES bets");
        for (int i = 0; i < 20; i++) bet("2026-01-05", 50);
        var stop = new AtomicBoolean();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<?>> writers = IntStream.range(0, 3)
                    .<Future<?>>mapToObj(i -> threads.submit(() -> {
                        for (int n = 0; n < 1000 && !stop.get(); n++)
                            db.execute(
                                    "INSERT INTO bets SELECT '2026-01-05 12:00:00', number, 1 + sleep(0.05) FROM numbers(5)");
                    }))
                    .toList();
            try {
                assertThat(rollups.create(DAILY))
                        .extracting(PartitionCheck::outcome)
                        .isSubsetOf(Outcome.EQUAL, Outcome.BUSY);
            } finally {
                stop.set(true);
            }
            for (Future<?> writer : writers) writer.get();
        }
        assertEqualsItsSource();
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE",
                "ADD COLUMN",
                "MATERIALIZED VIEW `",
                "MODIFY COLUMN",
                "INSERT INTO `",
                "MODIFY QUERY",
                "DROP COLUMN",
                "MODIFY COMMENT"
            })
    void aCreationThatIsCutShortShowsNothingAndCanBeRepeated(String statement, Engine engine, TestDatabase database) {
        bet("2026-01-05", 3);
        bet("2026-02-05", 3);
        try (var proxy = FaultProxy.to(engine.port());
                var cut = ClickHouse.connect(database.url(proxy))) {
            proxy.injectAfter(statement, Fault.CUT, Direction.TO_CLIENT, 0);
            assertThatThrownBy(() -> new Rollups(cut).create(DAILY)).isInstanceOf(ClickHouseException.class);
        }
        assertThat(rows("SHOW TABLES")).doesNotContain("daily");
        bet("2026-01-05", 4);
        assertThat(rollups.create(DAILY)).extracting(PartitionCheck::outcome).doesNotContain(Outcome.REBUILT);
        bet("2026-01-06", 4);
        assertEqualsItsSource();
        assertThat(rows("DESCRIBE bets")).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100})
    void theRollupDropsTheRepeatedInsertsThatItsSourceDrops(int window) {
        db.execute("ALTER TABLE bets MODIFY SETTING non_replicated_deduplication_window = " + window);
        rollups.create(DAILY);
        for (int i = 0; i < 2; i++) db.execute("INSERT INTO bets VALUES ('2026-01-05 12:00:00', 1, 1)");
        assertThat(rows("SELECT bets FROM daily")).containsExactly(window == 0 ? "2" : "1");
        assertEqualsItsSource();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ReplacingMergeTree ORDER BY k     | k         | every version
            CollapsingMergeTree(s) ORDER BY k | k         | every version
            SummingMergeTree ORDER BY k       | k         | does not keep the rows
            Null                              | k         | does not keep the rows
            MergeTree ORDER BY k              | today()   | another value
            MergeTree ORDER BY k              | arrayJoin([k]) | another value
            MergeTree ORDER BY k              | nullIf(k, 0) | must not be NULL
            """)
    void refusesWhatCouldNotStayRight(String engine, String key, String reason) {
        db.execute("CREATE TABLE t (k UInt8, s Int8) ENGINE = " + engine);
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> rollups.create(Rollup.of("r", "t").key("key", key).measure("n", "count()")))
                .withMessageContaining(reason);
        assertThat(rows("SHOW TABLES")).containsExactly("bets", "t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"sum(toUInt256(player))", "avg(toNullable(toInt256(player)))", "sum(toDecimal256(amount, 2))"})
    void refusesASumThatCouldWrapAround(String call) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rollups.create(DAILY.measure("wide", call)))
                .withMessageContaining("wrap around");
        assertThat(rows("SHOW TABLES")).containsExactly("bets");
    }

    @Test
    void anInsertThatIsOpenWhileTheHiddenColumnIsDroppedLeavesTheSourceFitForMutations(TestDatabase database)
            throws Exception {
        db.execute("ALTER TABLE bets ADD COLUMN flag UInt8 MATERIALIZED 0");
        bet("2026-02-05", 2);
        bet("2026-03-05", 1);
        var site = new Site(db, Changes.on(db), new Catalog());
        CompletableFuture<Void> drop;
        try (Insert open = db.query("INSERT INTO bets VALUES").openInsert()) {
            drop = CompletableFuture.runAsync(
                    () -> Creation.dropFlag(site, Rollup.of("daily", database.name() + ".bets"), "flag"));
            while (rows("SHOW CREATE TABLE bets").getFirst().contains("MATERIALIZED") && !drop.isDone())
                Thread.sleep(10);
            // A process that is killed now leaves the table like this.
            db.execute("ALTER TABLE bets UPDATE amount = 6 WHERE 1 SETTINGS mutations_sync = 1");
            db.execute("OPTIMIZE TABLE bets PARTITION 202602 FINAL");
            Block block = open.sample();
            block.append(Instant.parse("2026-01-05T00:00:00Z"), 1, BigDecimal.TEN);
            open.send(block);
            open.finish();
        }
        drop.get();
        db.execute("ALTER TABLE bets UPDATE amount = 7 WHERE 1 SETTINGS mutations_sync = 1");
        assertThat(rows("SELECT sum(amount) = 28 FROM bets")).containsExactly("1");
        assertThat(
                        rows(
                                "SELECT DISTINCT column FROM system.parts_columns WHERE database = currentDatabase() AND active"))
                .containsExactlyInAnyOrder("at", "player", "amount");
    }

    @Test
    void anExpressionThatThrowsOnOldRowsLeavesNothingBehind() {
        bet("2026-01-05", 3);
        assertThatThrownBy(() -> rollups.create(DAILY.key("ratio", "intDiv(1, player)")))
                .hasMessageContaining("Division by zero");
        assertThat(rows("SHOW TABLES")).containsExactly("bets");
        assertThat(rows("DESCRIBE bets")).hasSize(3);
    }

    @Test
    void neverTakesOverATableOrAnotherDeclaration() {
        db.execute("CREATE TABLE daily_states (a UInt8) ENGINE = Memory");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rollups.create(DAILY))
                .withMessageContaining("no part of a rollup");
        db.execute("DROP TABLE daily_states");

        bet("2026-01-05", 3);
        rollups.create(DAILY);
        db.execute("TRUNCATE TABLE bets");
        db.execute("DROP VIEW daily");
        assertThat(rollups.create(DAILY)).isEmpty();
        assertThat(rows("SELECT sum(bets) FROM daily")).containsExactly("3");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rollups.create(DAILY.measure("most", "max(amount)")))
                .withMessageContaining("other columns");

        rollups.drop(TableName.parse("daily"));
        assertThat(rows("SHOW TABLES")).containsExactly("bets");
    }

    @Test
    void aDryRunChangesNothingAndItsStatementsMakeTheRollup() {
        bet("2026-01-05", 3);
        List<String> statements = new ArrayList<>();
        new Rollups(Changes.on(db).dryRun(statements::add)).create(DAILY);
        assertThat(rows("SHOW TABLES")).containsExactly("bets");

        statements.stream().filter(sql -> !sql.startsWith("-- Wait")).forEach(db::execute);
        assertEqualsItsSource();
        assertThat(rollups.exists(DAILY)).isTrue();
    }
}
