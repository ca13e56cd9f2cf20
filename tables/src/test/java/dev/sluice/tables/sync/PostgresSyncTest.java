package dev.sluice.tables.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClickHouseException;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.embedded.PostgresServer;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.tables.rollup.Rollup;
import dev.sluice.tables.rollup.RollupFixture;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class PostgresSyncTest extends RollupFixture {
    private static final String COPY = "SELECT * FROM daily ORDER BY 1, 2";

    private static PostgresServer server;
    private static DataSource postgres;

    @BeforeAll
    static void startPostgres() throws IOException {
        server = new PostgresServer(PostgresServer.required());
        postgres = PostgresUrl.dataSource(server.url());
    }

    @AfterAll
    static void stopPostgres() {
        if (server != null) server.close();
    }

    @BeforeEach
    void emptyPostgres() throws SQLException {
        pg("DROP SCHEMA public CASCADE");
        pg("CREATE SCHEMA public");
        rollups.create(DAILY);
        db.execute("SYSTEM STOP MERGES daily_states");
    }

    @Test
    void sendsOnlyWhatIsNewWhateverItsDay() throws SQLException {
        assertThat(sync()).isEqualTo(new Synced(0, 0, 0));
        bet("2026-01-05", 100);
        bet("2026-03-05", 100);
        assertThat(sync()).isEqualTo(new Synced(200, 200, 0));
        bet("2026-01-05", 2);
        bet("1999-12-31", 1);
        assertThat(sync()).isEqualTo(new Synced(3, 3, 0));
        assertCopied();
    }

    @Test
    void aFullSyncMendsACopyThatWasChanged() throws SQLException {
        bet("2026-01-05", 10);
        sync();
        pg("DELETE FROM daily WHERE player = 1");
        pg("UPDATE daily SET amount = 0 WHERE player = 2");
        pg("INSERT INTO daily VALUES ('1999-01-01', 1, 1, 1)");
        assertThat(new PostgresSync(db, postgres).full().run(NAME, NAME)).isEqualTo(new Synced(10, 2, 1));
        assertCopied();
        assertThat(sync()).isEqualTo(Synced.NOTHING);
    }

    @Test
    void withNothingNewNoQueryTouchesTheRollup(TestDatabase database) throws SQLException {
        bet("2026-01-05", 100);
        bet("2026-01-06", 100);
        String reads =
                "SELECT count() FROM system.query_log WHERE query_kind = 'Select' AND has(tables, '%s.daily_states')"
                        .formatted(database.name());
        db.execute("SYSTEM FLUSH LOGS query_log");
        long atFirst = db.query(reads).one(Long.class);
        sync();
        db.execute("SYSTEM START MERGES daily_states");
        db.execute("OPTIMIZE TABLE daily_states FINAL");
        db.execute("SYSTEM FLUSH LOGS query_log");
        long before = db.query(reads).one(Long.class);
        assertThat(before).isGreaterThan(atFirst);

        assertThat(sync()).isEqualTo(Synced.NOTHING);
        db.execute("SYSTEM FLUSH LOGS query_log");
        assertThat(db.query(reads).one(Long.class)).isEqualTo(before);
    }

    @Test
    void followsARebuiltPartitionAndLeavesTheOthersAlone() throws SQLException {
        bet("2026-01-05", 10);
        bet("2026-01-20", 3);
        bet("2026-02-05", 100);
        sync();
        db.execute("DELETE FROM bets WHERE toDate(at) = '2026-01-20'");
        betUnseen("2026-01-05", 2);
        rollups.rebuild(NAME, List.of("202601"));
        assertThat(sync()).isEqualTo(new Synced(10, 2, 3));
        assertCopied();
    }

    /** The keys have a date, a time or neither, and groups reach over several partitions. */
    @ParameterizedTest
    @ValueSource(strings = {"toStartOfWeek(at)", "toDateTime(toStartOfWeek(at), 'UTC')", "toDayOfMonth(at)"})
    void staysEqualThroughAnyChange(String key) throws SQLException {
        Rollup rollup = Rollup.of("other", "bets").key("player").key("k", key).measure("amount", "sum(amount)");
        rollups.create(rollup);
        var random = new Random(key.hashCode());
        for (int step = 0; step < 40; step++) {
            int month = 1 + random.nextInt(3);
            bet(
                    "2026-0%d-%s"
                            .formatted(month, List.of("01", "02", "15", "28").get(random.nextInt(4))),
                    1 + random.nextInt(5));
            switch (random.nextInt(10)) {
                case 0 -> db.execute("OPTIMIZE TABLE other_states FINAL");
                case 1 -> db.execute("ALTER TABLE other_states DROP PARTITION '20260" + month + "'");
                case 2 -> db.execute("DELETE FROM other_states WHERE player = " + random.nextInt(5));
                case 3 -> {
                    db.execute("DELETE FROM bets WHERE toDayOfMonth(at) IN (1, 28)");
                    rollups.rebuild(rollup.name(), List.of("20260" + month));
                }
                default -> {}
            }
            if (random.nextBoolean()) continue;
            new PostgresSync(db, postgres).run(rollup.name(), rollup.name());
            assertThat(pg("SELECT player, amount FROM other ORDER BY player, k"))
                    .as("step " + step)
                    .isEqualTo(rows("SELECT player, amount FROM other ORDER BY player, k"));
        }
    }

    @Test
    void everyValueArrivesExactly() throws SQLException {
        db.execute("""
                CREATE TABLE t (s LowCardinality(String), u UInt64, w Int256, d Decimal(76, 30), n Nullable(Decimal(9, 2)), f Float64,
                    at DateTime64(6, 'Asia/Tokyo'), id UUID, b Bool, ip IPv6) ENGINE = MergeTree ORDER BY s""");
        Rollup rollup = Rollup.of("r", "t")
                .key("the \"key\"?", "s")
                .key("u")
                .key("id")
                .key("b")
                .measure("total", "sum(u)")
                .measure("w", "min(w)")
                .measure("d", "max(d)")
                .measure("n", "sum(n)")
                .measure("f", "max(f)")
                .measure("at", "max(at)")
                .measure("ip", "max(ip)");
        rollups.create(rollup);
        var table = TableName.parse("public.`Odd Name`");
        for (int i = 0; i < 2; i++) {
            db.execute("""
                    INSERT INTO t VALUES ('\\\\.\\n\\t\\\\N\\r"é😀', 18446744073709551615, -57896044618658097711785492504343953926634992332820282019728792003956564819968,
                        '1234567890123456789012345678901234567890.000000000000000000000000000001', NULL, 0.30000000000000004, '2026-01-05 09:00:00.000001',
                        '00000000-0000-0000-0000-000000000001', true, '::1')""");
            new PostgresSync(db, postgres).run(rollup.name(), table);
        }
        assertThat(
                        pg(
                                "SELECT \"the \"\"key\"\"?\", u, id, b, total, w, d, n IS NULL, f, at AT TIME ZONE 'UTC', ip FROM \"Odd Name\""))
                .containsExactly(
                        "\\.\n\t\\N\r\"é😀 18446744073709551615 00000000-0000-0000-0000-000000000001 t 36893488147419103230"
                                + " -57896044618658097711785492504343953926634992332820282019728792003956564819968"
                                + " 1234567890123456789012345678901234567890.000000000000000000000000000001 t 0.30000000000000004"
                                + " 2026-01-05 00:00:00.000001 ::1");
    }

    @Test
    void refusesATableThatWouldRoundOrLoseRows() throws SQLException {
        bet("2026-01-05", 3);
        pg(
                "CREATE TABLE daily (day date, player bigint, bets int, amount numeric(10, 1), note text, PRIMARY KEY (player, day))");
        assertThatThrownBy(this::sync).hasMessageContaining("\"amount\" numeric(38,2), and has numeric(10,1)");
        pg("ALTER TABLE daily ALTER amount TYPE numeric");
        pg("INSERT INTO daily VALUES ('2020-01-01', 1, 1, 1)");
        assertThatThrownBy(this::sync).hasMessageContaining("a sync would delete them");
        pg("DELETE FROM daily");
        assertThat(sync().written()).isEqualTo(3);

        Rollup fine = Rollup.of("fine", "bets").key("at", "toDateTime64(at, 9)").measure("n", "count()");
        rollups.create(fine);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new PostgresSync(db, postgres).run(fine.name(), fine.name()))
                .withMessageContaining("DateTime64(9");
    }

    @Test
    void beginsAgainWhenEitherTableIsNew() throws SQLException {
        bet("2026-01-05", 3);
        sync();
        for (String statement : List.of(
                "DROP TABLE daily",
                "DELETE FROM daily",
                "TRUNCATE daily; INSERT INTO daily VALUES ('2020-01-01', 1, 1, 1)")) {
            pg(statement);
            sync();
            assertCopied();
        }
        rollups.drop(NAME);
        db.execute("TRUNCATE TABLE bets");
        bet("2026-01-06", 2);
        rollups.create(DAILY);
        assertThat(sync()).isEqualTo(new Synced(2, 2, 3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"PostgreSQL in the COPY", "PostgreSQL before the commit", "ClickHouse in the COPY"})
    void aSyncThatIsKilledShowsNothingAndTheNextMakesUpForIt(String victim, Engine engine, TestDatabase database)
            throws Exception {
        bet("2026-01-05", 1000);
        sync();
        List<String> before = pg(COPY);
        bet("2026-01-05", 200_000);
        try (var proxy = FaultProxy.to(engine.port());
                var slow = ClickHouse.connect(database.url(proxy))) {
            // The spans are read once the table is written.
            boolean copying = victim.endsWith("COPY");
            proxy.injectAfter(
                    copying ? "AS _line" : "AS _low", Fault.STALL, Direction.TO_CLIENT, copying ? 2_000_000 : 0);
            var killed = CompletableFuture.supplyAsync(() -> new PostgresSync(slow, postgres).run(NAME, NAME));
            String underWay = copying
                    ? "SELECT 1 FROM pg_stat_progress_copy WHERE tuples_processed > 0"
                    : "SELECT 1 FROM pg_locks WHERE relation = 'daily'::regclass AND mode = 'RowExclusiveLock'";
            while (!(proxy.fired() && !pg(underWay).isEmpty()) && !killed.isDone()) Thread.sleep(10);
            assertThat(pg(COPY)).isEqualTo(before);

            boolean postgresDies = victim.startsWith("PostgreSQL");
            if (postgresDies) server.crash();
            else proxy.cutAll();
            proxy.resume();
            assertThatThrownBy(killed::get)
                    .hasCauseInstanceOf(postgresDies ? SyncException.class : ClickHouseException.class);
        }
        assertThat(pg(COPY)).isEqualTo(before);
        assertThat(sync()).isEqualTo(new Synced(200_000, 200_000, 0));
        assertCopied();
    }

    @Test
    void syncsThatRunAtOnceUnderInsertsTakeTurns() throws Exception {
        db.execute("SYSTEM START MERGES daily_states");
        List<CompletableFuture<Void>> workers = new ArrayList<>();
        for (int worker = 0; worker < 3; worker++) {
            workers.add(CompletableFuture.runAsync(
                    () -> {
                        for (int i = 1; i <= 9; i++) {
                            bet("2026-0" + i + "-05", 10 * i);
                            sync();
                        }
                    },
                    Thread::startVirtualThread));
        }
        for (var worker : workers) worker.get();
        assertCopied();
    }

    @Test
    void aDryRunOnlyPrints() throws SQLException {
        bet("2026-01-05", 3);
        List<String> statements = new ArrayList<>();
        new PostgresSync(db, postgres).dryRun(NAME, NAME, statements::add);
        assertThat(statements).anyMatch(sql -> sql.startsWith("COPY \"public\".\"daily\""));
        assertThat(pg("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                .isEmpty();
    }

    private Synced sync() {
        return new PostgresSync(db, postgres).run(NAME, NAME);
    }

    private void assertCopied() throws SQLException {
        assertThat(pg(COPY).equals(rows(GROUP_BY)))
                .as("PostgreSQL equals a GROUP BY of the bets")
                .isTrue();
    }

    private static List<String> pg(String sql) throws SQLException {
        try (Connection connection = postgres.getConnection()) {
            var transaction = new Transaction(connection, null);
            if (sql.startsWith("SELECT"))
                return transaction.read(sql).stream()
                        .map(row -> String.join(" ", row))
                        .toList();
            transaction.run(sql);
            transaction.commit();
            return List.of();
        }
    }
}
