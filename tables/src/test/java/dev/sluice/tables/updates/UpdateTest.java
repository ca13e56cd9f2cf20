package dev.sluice.tables.updates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ServerException;
import dev.sluice.client.Session;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.tables.ServerFixture;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.TableException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UpdateTest extends ServerFixture {
    private static final String FIRST = "id = 1";

    record Bet(long id, String status, BigDecimal payout, Instant at) {}

    private VersionedTable create(String versionType, String firstVersion) {
        run(
                """
                CREATE TABLE t (id UInt64, status String, payout Decimal(9, 2), at Nullable(DateTime64(3)), v %s, gone UInt8)
                ENGINE = ReplacingMergeTree(v, gone) PARTITION BY id %% 2 ORDER BY id
                SETTINGS non_replicated_deduplication_window = 100""".formatted(versionType),
                "SYSTEM STOP MERGES t",
                "INSERT INTO t (id, status, v) SELECT number + 1, 'open', " + firstVersion + " FROM numbers(3)");
        return VersionedTable.of(db, "t");
    }

    private VersionedTable create() {
        return create("UInt64", "1");
    }

    @Test
    void changesAndDeletesTheRowsWhoseLatestVersionMatches() {
        VersionedTable bets = create();
        Instant at = Instant.parse("2026-12-10T18:30:00.123Z");
        String hostile = "won'); DROP TABLE t; -- \\ {x:String}\n";
        assertThat(bets.update("id <= {last:UInt64} -- and a comment")
                        .param("last", 2)
                        .set("status", hostile)
                        .set("at", at)
                        .compute("payout", "id * {odds:Decimal(9, 2)}")
                        .param("odds", new BigDecimal("1.25"))
                        .apply())
                .isEqualTo(new Update.Applied(2, 2));
        // The old versions of the first two are open as well.
        assertThat(bets.delete("status = 'open'").apply().rows()).isOne();
        assertThat(bets.update("id = 3").set("status", "back").apply().rows()).isZero();

        assertThat(bets.latest("1").list(Bet.class))
                .containsExactlyInAnyOrder(
                        new Bet(1, hostile, new BigDecimal("1.25"), at),
                        new Bet(2, hostile, new BigDecimal("2.50"), at));
    }

    @ParameterizedTest
    @CsvSource({"UInt32, 1", "DateTime64(3), now64() + 60"})
    @Tag("slow")
    void concurrentUpdatesOfOneRowAllHoldAndNeverShareAVersion(String type, String first, TestDatabase database)
            throws Exception {
        create(type, first);
        Callable<Void> writer = () -> {
            // Nothing is shared between these, as between processes.
            try (var own = ClickHouse.connect(database.url())) {
                var bets = VersionedTable.of(own, "t");
                for (int i = 0; i < 4; i++)
                    bets.update(FIRST).compute("payout", "payout + 1").apply();
            }
            return null;
        };
        try (var threads = Executors.newFixedThreadPool(4)) {
            for (var finished : threads.invokeAll(Collections.nCopies(4, writer))) finished.get();
        }
        assertThat(db.query("SELECT toUInt8(payout) FROM t WHERE id = 1 ORDER BY v")
                        .list(Integer.class))
                .containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
        assertThat(db.query("SELECT uniqExact(v) FROM t WHERE id = 1").one(Long.class))
                .isEqualTo(17);
    }

    @ParameterizedTest
    @CsvSource({"TO_SERVER, 10", "TO_CLIENT, 0", "TO_CLIENT, 200"})
    void aCutConnectionAppliesItOnce(Direction direction, int afterBytes, Engine engine, TestDatabase database) {
        create();
        try (var proxy = FaultProxy.to(engine.port());
                var flaky = ClickHouse.connect(database.url(proxy))) {
            Update update = VersionedTable.of(flaky, "t").update("1").compute("payout", "payout + 1");
            proxy.injectAfter("INSERT INTO", Fault.CUT, direction, afterBytes);
            assertThat(update.apply()).isEqualTo(new Update.Applied(2, 3)).isEqualTo(update.apply());
            assertThat(proxy.fired()).isTrue();
        }
        assertThat(payouts()).containsExactly(1, 1, 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRetryAfterAFailureThatStoredTheRowsChangesNoneTwice(boolean constant) {
        VersionedTable bets = create();
        run("CREATE MATERIALIZED VIEW broken" + PLAIN + " AS SELECT id FROM t WHERE NOT throwIf(id > 0)");
        Update update =
                constant ? bets.update("1").set("payout", 1) : bets.update("1").compute("payout", "payout + 1");
        assertThatThrownBy(update::apply).isInstanceOf(ServerException.class);
        assertThat(update.versionInDoubt()).hasValue(2);
        run("DROP VIEW broken", "INSERT INTO t (id, v) VALUES (4, 1)");
        assertThat(payouts()).containsExactly(1, 1, 1, 0);

        // Nothing shows whose version 2 that is. It only matters if the rows might lack the change.
        if (constant) update.apply();
        else
            assertThatThrownBy(update::apply).isInstanceOf(TableException.class).hasMessageContaining("3 rows");
        assertThat(payouts()).containsExactly(1, 1, 1, 1);
    }

    @Test
    void aGivenVersionLetsAnyProcessRepeatIt() {
        VersionedTable bets = create();
        for (int ahead : List.of(0, 3)) {
            Update update = bets.update("1").compute("payout", "payout + 1").version(5);
            assertThat(update.apply().rows()).isEqualTo(3 - ahead);
            assertThat(update.rowsAhead()).isEqualTo(ahead);
        }
        assertThat(payouts()).containsExactly(1, 1, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"id = 7) OR (1", "1, 2", "(1", "'open", "1 /* open", "1; SELECT 1", "1 AS v", "-- none"})
    void refusesWhatIsNotOneWholeExpression(String text) {
        VersionedTable bets = create();
        assertThatThrownBy(() -> bets.update(text)).hasMessageContaining("one whole expression");
        assertThatThrownBy(() -> bets.latest(text)).hasMessageContaining("one whole expression");
        assertThatThrownBy(() -> bets.update(FIRST).compute("payout", text))
                .hasMessageContaining("one whole expression");
    }

    @Test
    void itsSqlChangesNothingUntilItIsRun() {
        VersionedTable bets = create();
        List<String> sql = bets.update(FIRST).set("status", "it's\ta \\").sql();
        assertThat(db.query("SELECT count() FROM t").one(Long.class)).isEqualTo(3);
        try (Session session = db.session()) {
            sql.forEach(session::execute);
        }
        assertThat(bets.latest(FIRST).one(Bet.class).status()).isEqualTo("it's\ta \\");
    }

    @Test
    void keepsColumnsThatItDoesNotSet() {
        run("""
                CREATE TABLE t (id UInt64, n UInt8, secret String EPHEMERAL, hash UInt64 MATERIALIZED length(secret),
                    twice UInt16 MATERIALIZED n * 2, born UInt64 MATERIALIZED rand64(), v UInt64)
                ENGINE = ReplacingMergeTree(v) ORDER BY id""", "INSERT INTO t (id, n, secret) VALUES (1, 1, 'abc')");
        var table = VersionedTable.of(db, "t");
        String born = db.query("SELECT toString(born) FROM t").one(String.class);
        run(
                "ALTER TABLE t ADD COLUMN later String",
                "ALTER TABLE t UPDATE later = 'x' WHERE 1 SETTINGS mutations_sync = 1");
        table.update(FIRST).set("n", 5).apply();
        assertThat(db.query("SELECT toString((hash, twice, born, later)) FROM t FINAL")
                        .one(String.class))
                .isEqualTo("(3,10," + born + ",'x')");
    }

    @Test
    void refusesWhatWouldAlterOrDoubleARow() {
        VersionedTable bets = create("UInt8", "if(number = 2, 255, 1)");
        assertThatThrownBy(() -> bets.update(FIRST).set("id", 9)).hasMessageContaining("part of a key");
        assertThatThrownBy(() -> bets.update(FIRST).set("v", 9)).hasMessageContaining("is the version");
        assertThatThrownBy(() -> bets.update(FIRST).set("payout", new BigDecimal("0.001")))
                .hasMessageStartingWith("payout: ");
        assertThatThrownBy(bets.update(FIRST).compute("gone", "256")::apply)
                .hasMessageContaining("gone cannot hold 256");
        assertThatThrownBy(bets.update(FIRST).compute("payout", "toDecimal64('1.005', 3)")::apply)
                .hasMessageContaining("payout cannot hold");
        assertThatThrownBy(bets.update(FIRST).compute("status", "NULL")::apply).isInstanceOf(ServerException.class);
        assertThatThrownBy(bets.update("id = 3").set("status", "x")::apply).hasMessageContaining("256");
        assertThatThrownBy(bets.update(FIRST)::apply).hasMessageContaining("sets no column");
        assertThat(db.query("SELECT count() FROM t").one(Long.class)).isEqualTo(3);

        run(
                "CREATE TABLE plain (id UInt64)" + PLAIN,
                "CREATE TABLE moving (id UInt64, v DateTime) ENGINE = ReplacingMergeTree(v) PARTITION BY toYYYYMM(v) ORDER BY id",
                "CREATE TABLE lasting (id UInt64, v UInt64) ENGINE = ReplacingMergeTree(v) ORDER BY id");
        assertThatThrownBy(() -> VersionedTable.of(db, "plain")).hasMessageContaining("has no versions");
        assertThatThrownBy(() -> VersionedTable.of(db, "moving")).hasMessageContaining("would not replace");
        assertThatThrownBy(() -> VersionedTable.of(db, "lasting").delete("1")).hasMessageContaining("is_deleted");
    }

    @ParameterizedTest
    @CsvSource({
        "UInt64, 0, 1",
        "UInt64, 41, 42",
        "UInt32, 1700000000, 1800000000",
        "UInt64, 1700000000000, 1800000000123",
        "UInt64, 1700000000000000, 1800000000123456",
        "UInt64, 1700000000000000000, 1800000000123456789",
        "UInt64, 1900000000000, 1900000000001",
        "DateTime, 0, 1800000000",
        "DateTime64(1), 5, 18000000001"
    })
    void aVersionIsHigherAndInTheWritersUnit(String type, long highest, long next) {
        var versions = new Versions(new TableColumn("v", type, "", "", false));
        assertThat(versions.after(highest, Instant.ofEpochSecond(1_800_000_000, 123_456_789)))
                .isEqualTo(next);
    }

    private List<Integer> payouts() {
        return db.query("SELECT toUInt8(payout) FROM t FINAL ORDER BY id").list(Integer.class);
    }
}
