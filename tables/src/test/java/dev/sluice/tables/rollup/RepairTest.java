package dev.sluice.tables.rollup;

import static dev.sluice.tables.rollup.PartitionCheck.Outcome.BUSY;
import static dev.sluice.tables.rollup.PartitionCheck.Outcome.DIFFERS;
import static dev.sluice.tables.rollup.PartitionCheck.Outcome.EQUAL;
import static dev.sluice.tables.rollup.PartitionCheck.Outcome.HOLDS_MORE;
import static dev.sluice.tables.rollup.PartitionCheck.Outcome.REBUILT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClickHouseException;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.tables.Changes;
import dev.sluice.tables.rollup.PartitionCheck.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class RepairTest extends RollupFixture {
    private static final List<String> JANUARY = List.of("202601");

    @BeforeEach
    void createDaily() {
        rollups.create(DAILY);
        bet("2026-01-05", 3);
        bet("2026-02-05", 3);
    }

    @Test
    void findsAndMendsThePartitionThatMissedRows() {
        betUnseen("2026-01-06", 2);
        List<PartitionCheck> found =
                List.of(new PartitionCheck("202601", DIFFERS, 5, 3, 2), new PartitionCheck("202602", EQUAL, 3, 3, 0));
        assertThat(rollups.check(NAME, List.of())).isEqualTo(found);

        List<String> statements = new ArrayList<>();
        new Rollups(Changes.on(db).dryRun(statements::add)).repair(NAME);
        assertThat(statements)
                .filteredOn(sql -> sql.contains("REPLACE PARTITION '202601'"))
                .hasSize(1);
        assertThat(rollups.check(NAME, List.of())).isEqualTo(found);

        assertThat(outcomes(rollups.repair(NAME))).containsExactly(REBUILT, EQUAL);
        assertEqualsItsSource();
        assertThat(rollups.isInDoubt(NAME)).isFalse();
        assertThat(rows("SHOW TABLES")).containsExactly("bets", "daily", "daily_feed", "daily_states");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(amount)",
                "sum(toFloat64(amount))",
                "avg(amount)",
                "max(amount)",
                "uniq(amount)",
                "quantile(1)(amount)"
            })
    void findsOneChangedCentWhereTheCountsAgree(String measure) {
        bet("2026-01-06", 1);
        Rollup rollup = Rollup.of("one", "bets").key("player").measure("m", measure);
        rollups.create(rollup);
        db.execute("ALTER TABLE bets UPDATE amount = '1.26' WHERE toDayOfMonth(at) = 6 SETTINGS mutations_sync = 1");
        assertThat(outcomes(rollups.check(rollup.name(), JANUARY))).containsExactly(DIFFERS);
    }

    @Test
    void keepsTheTotalsOfExpiredRowsUnlessTheirPartitionIsNamed() {
        db.execute("ALTER TABLE bets DROP PARTITION 202601");
        assertThat(outcomes(rollups.repair(NAME))).containsExactly(HOLDS_MORE, EQUAL);
        assertThat(rows("SELECT sum(bets) FROM daily")).containsExactly("6");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> rollups.rebuild(NAME, List.of("2026-01")))
                .withMessageContaining("[202601, 202602]");
        assertThat(outcomes(rollups.rebuild(NAME, JANUARY))).containsExactly(REBUILT);
        assertEqualsItsSource();
    }

    @Test
    void saysSoWhenItsFeedIsGone() {
        db.execute("DROP VIEW daily_feed");
        assertThatThrownBy(() -> rollups.check(NAME, List.of())).hasMessageContaining("new rows are not counted");
    }

    /** The writer comes while the staging table is filled, and just before it replaces the partition. */
    @ParameterizedTest
    @ValueSource(strings = {"INSERT INTO `", "REPLACE PARTITION"})
    void noticesAnotherWriterAndBeginsAgain(String statement, Engine engine, TestDatabase database) throws Exception {
        betUnseen("2026-01-06", 2);
        try (var proxy = FaultProxy.to(engine.port());
                var slow = ClickHouse.connect(database.url(proxy))) {
            boolean replacing = statement.startsWith("REPLACE");
            proxy.injectAfter(statement, Fault.STALL, replacing ? Direction.TO_SERVER : Direction.TO_CLIENT, 0);
            var rebuild = CompletableFuture.supplyAsync(() -> new Rollups(slow).rebuild(NAME, JANUARY));
            while (!proxy.fired() && !rebuild.isDone()) Thread.sleep(10);
            bet("2026-01-07", 4);
            proxy.resume();
            assertThat(outcomes(rebuild.get())).containsExactly(REBUILT);
            assertThat(proxy.fired()).isTrue();
        }
        assertEqualsItsSource();
    }

    @Test
    void neverCallsAPartitionRightThatOthersKeepWriting() throws Exception {
        betUnseen("2026-01-06", 2);
        var stop = new AtomicBoolean();
        var writer = CompletableFuture.runAsync(() -> {
            for (int n = 0; n < 2000 && !stop.get(); n++)
                db.execute("INSERT INTO bets SELECT '2026-01-05 12:00:00', 1, 1 + sleep(0.05)");
        });
        List<PartitionCheck> checks = rollups.rebuild(NAME, JANUARY);
        stop.set(true);
        writer.get();
        // The writer may have been starved for long enough.
        Outcome now = rollups.check(NAME, JANUARY).getFirst().outcome();
        assertThat(List.of(checks.getFirst().outcome(), now)).isIn(List.of(BUSY, DIFFERS), List.of(REBUILT, EQUAL));
    }

    @Test
    void aRebuildThatIsCutShortStaysInDoubtUntilItIsVerified(Engine engine, TestDatabase database) {
        betUnseen("2026-01-06", 2);
        try (var proxy = FaultProxy.to(engine.port());
                var cut = ClickHouse.connect(database.url(proxy))) {
            proxy.injectAfter("REPLACE PARTITION", Fault.CUT, Direction.TO_SERVER, 0);
            assertThatThrownBy(() -> new Rollups(cut).repair(NAME)).isInstanceOf(ClickHouseException.class);
        }
        assertThat(rollups.isInDoubt(NAME)).isTrue();
        assertThat(outcomes(rollups.verify(NAME))).containsExactly(REBUILT);
        assertThat(rollups.isInDoubt(NAME)).isFalse();
        assertThat(rows("SHOW TABLES")).hasSize(4);

        // The replaced parts are still on the disk, and must not come back.
        engine.kill();
        engine.restart();
        assertEqualsItsSource();
    }

    private static List<Outcome> outcomes(List<PartitionCheck> checks) {
        return checks.stream().map(PartitionCheck::outcome).toList();
    }
}
