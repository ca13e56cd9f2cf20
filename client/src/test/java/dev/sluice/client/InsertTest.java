package dev.sluice.client;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.embedded.Engine;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class InsertTest extends ServerFixture {
    record Bet(long betId, long playerId, BigDecimal amount, Instant createdAt) {}

    record Value(Object v) {}

    @Test
    void recordsFindTheirColumnsAndTheRestTakeDefaults() {
        db.execute("""
                CREATE TABLE `odd bets` (created_at DateTime64(3), note String DEFAULT 'none', amount Decimal(18, 2),
                    player_id UInt32, bet_id UInt64, twice UInt64 MATERIALIZED 2 * bet_id, unsupported Dynamic)
                ENGINE = MergeTree ORDER BY bet_id SETTINGS non_replicated_deduplication_window = 10""");
        var bet = new Bet(4, 7, new BigDecimal("-0.10"), Instant.parse("2025-03-01T10:00:00.123Z"));
        db.insert("odd bets", List.of(bet));
        db.insert(database.name() + ".`odd bets`", List.of(bet)); // An equal insert is not a retry.
        db.insert("odd bets", List.<Bet>of());
        assertThat(db.query("SELECT * EXCEPT unsupported FROM `odd bets` WHERE note = 'none' AND twice = 8")
                        .list(Bet.class))
                .containsExactly(bet, bet);
    }

    static Stream<Arguments> misfits() {
        return Stream.of(
                arguments("DateTime", Instant.EPOCH, Instant.parse("1900-01-01T00:00:00Z")),
                arguments("Decimal(3, 1)", 1, new BigDecimal("12345.6")),
                arguments("Int128", 1, BigInteger.TWO.pow(127)),
                arguments("String DEFAULT 'bar'", "a", null));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void aValueThatDoesNotFitNamesItsColumnAndNothingIsStored(String type, Object good, Object bad) {
        String table = table("v " + type);
        try (Session session = db.session()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> session.insert(table, List.of(new Value(good), new Value(bad))))
                    .withMessageStartingWith("row 2, column v: ");
            assertThat(session.query("SELECT count() FROM " + table).one(Long.class))
                    .isZero();
        }
    }

    @Test
    void aComponentWithoutAColumnIsRefused() {
        String table = table("w UInt8");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.insert(table, List.of(new Value(1))))
                .withMessageContaining("Value.v has no column");
    }

    @Test
    void aDayIsItselfAndALocalTimeIsInTheServersZone(@TempDir Path dir) {
        record Moment(LocalDate day, LocalDateTime time) {}
        var moment = new Moment(LocalDate.parse("2024-03-10"), LocalDateTime.parse("2024-03-10T00:30"));
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai"));
        try (var engine = Engine.builder(dir).timeZone("America/New_York").start();
                var client = ClickHouse.connect(engine.url())) {
            client.execute("CREATE TABLE t (day Date, time DateTime) ENGINE = Memory");
            // It leaves spare columns of the same types, in another server's zone.
            db.insert(table("day Date, time DateTime"), List.of(moment));
            client.insert("t", List.of(moment));
            assertThat(client.query("SELECT toString((day, toTimeZone(time, 'UTC'))) FROM t")
                            .one(String.class))
                    .isEqualTo("('2024-03-10','2024-03-10 05:30:00')");
            assertThat(client.query("SELECT * FROM t").one(Moment.class)).isEqualTo(moment);
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void flattenedNestedColumnsAreArrays() {
        db.query("CREATE TABLE flat (n Nested(a UInt8, b String)) ENGINE = Memory")
                .setting("flatten_nested", 1)
                .execute();
        try (Insert insert = db.query("INSERT INTO flat VALUES").openInsert()) {
            assertThat(insert.sample().structure()).isEqualTo("`n.a` Array(UInt8), `n.b` Array(String)");
            insert.sample().append(List.of(1, 2), List.of("x", "y"));
            insert.send(insert.sample());
            insert.finish();
        }
        assertThat(db.query("SELECT toString((n.a, n.b)) FROM flat ARRAY JOIN n")
                        .list(String.class))
                .containsExactly("(1,'x')", "(2,'y')");
    }

    @Test
    void sendsManyBlocksAndSkipsEmptyOnes() {
        String table = table("v UInt32");
        try (Insert insert = db.query("INSERT INTO " + table + " VALUES").openInsert()) {
            Block block = insert.sample();
            for (int i = 0; i < 2000; i++) {
                insert.send(block);
                block.append(i);
                insert.send(block);
                block.truncate(0);
            }
            insert.finish();
            assertThatIllegalStateException().isThrownBy(insert::finish);
        }
        assertThat(db.query("SELECT [count(), uniqExact(v)]::Array(UInt16) FROM " + table)
                        .one(Object.class))
                .isEqualTo(List.of(2000, 2000));
    }

    @Test
    void refusesABlockThatTheServerWouldCast() {
        var wide = new Block(List.of("v"), List.of(Column.of("UInt64", UTC)));
        wide.append((1L << 32) + 6);
        try (Insert insert =
                db.query("INSERT INTO " + table("v UInt32") + " VALUES").openInsert()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> insert.send(wide))
                    .withMessage("the insert takes (`v` UInt32), not (`v` UInt64)");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b"})
    void refusesColumnsOfUnequalLength(String longer) {
        try (Insert insert =
                db.query("INSERT INTO " + table("a UInt8, b UInt8") + " VALUES").openInsert()) {
            insert.sample().column(longer).append(1);
            assertThatIllegalArgumentException().isThrownBy(() -> insert.send(insert.sample()));
        }
    }

    @Test
    void anAbandonedInsertEndsAndStoresNothing() {
        String table = table("v UInt8");
        try (Insert insert = db.query("INSERT INTO " + table + " VALUES")
                .id("abandoned-insert")
                .openInsert()) {
            insert.sample().append(1);
        }
        awaitEnd("abandoned-insert");
        assertThat(count(table)).isZero();
    }

    @Test
    void theServersRefusalReachesTheCaller() {
        String table = table("v UInt8, CONSTRAINT small CHECK v < 5");
        assertThatExceptionOfType(ServerException.class)
                .isThrownBy(() -> db.insert(table, List.of(new Value(1), new Value(9))))
                .matches(e -> e.code() == 469);
        assertThat(count(table)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"VALUES", "VALUES;", "FORMAT CSV", "SELECT * FROM input('v UInt8') FORMAT Native"})
    void executeDoesNotWaitForRowsThatNobodySends(String rest) {
        Query query = db.query("INSERT INTO " + table("v UInt8") + " " + rest).timeout(Duration.ofSeconds(30));
        assertThatIllegalArgumentException().isThrownBy(query::execute).withMessageContaining("no rows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"VALUES ('a')", "SELECT 'a'", "FORMAT TSV\nvalues"})
    void executeRunsAnInsertThatBringsItsRows(String rest) {
        String table = table("v String");
        db.execute("INSERT INTO " + table + " " + rest);
        assertThat(count(table)).isOne();
    }

    @Test
    void onlyAnInsertThatWaitsForRowsCanBeOpened() {
        assertThatIllegalArgumentException().isThrownBy(db.query("SELECT 1")::openInsert);
        assertThatIllegalArgumentException()
                .isThrownBy(db.query("INSERT INTO " + table("v UInt8") + " VALUES (1)")::openInsert)
                .withMessageContaining("has run");
    }
}
