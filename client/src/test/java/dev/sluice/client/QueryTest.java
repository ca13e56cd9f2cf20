package dev.sluice.client;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.IntColumn;
import java.math.BigInteger;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest extends ServerFixture {
    record Point(long x, long y) {}

    record Shape(long shapeId, List<Point> points, Map<String, Long> sizes, List<Long> pair, Point named) {}

    @Test
    void readsRecordsByNameAndConvertsInsideContainers() {
        assertThat(db.query("""
                SELECT 'unused', (4, 3)::Tuple(y UInt8, x UInt8) AS named, (5, 6) AS pair, map('a', 1) AS sizes,
                    [(1, 2)] AS points, 7 AS shape_id""").one(Shape.class))
                .isEqualTo(new Shape(7, List.of(new Point(1, 2)), Map.of("a", 1L), List.of(5L, 6L), new Point(3, 4)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.query("SELECT 1 AS x").one(Point.class))
                .withMessageContaining("Point.y has no column");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1 WHERE 0                         | has none
            SELECT number FROM numbers(2)            | has more
            SELECT NULL                              | is NULL
            SELECT 1, 2                              | need a record
            SELECT toUInt64('18446744073709551615')  | cannot be read as Long: 18446744073709551615
            """)
    void oneRefusesAnythingButOneFittingValue(String sql, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.query(sql).one(Long.class))
                .withMessageContaining(reason);
    }

    @Test
    void readsLiteralsThatHaveNoTable() {
        assertThat(db.query("SELECT toUInt64('18446744073709551615')").one(BigInteger.class))
                .hasToString("18446744073709551615");
        assertThat(db.query("SELECT []").one(Object.class)).isEqualTo(List.of());
        assertThat(db.query("SELECT NULL").list(String.class)).containsExactly((String) null);
        assertThat(db.query("SELECT map('k', 1, 'k', 2)").one(Object.class)).isEqualTo(Map.of("k", 1));
    }

    @Test
    void streamsManyBlocksThroughOneColumn() {
        long next = 0;
        try (Result result = db.query("SELECT number FROM numbers(1000000)")
                .setting("max_block_size", 1000)
                .blocks()) {
            Block block = result.next();
            var numbers = (IntColumn) block.column("number");
            for (; block != null; block = result.next()) {
                assertThat(block.column("number")).isSameAs(numbers);
                assertThat(numbers.getLong(0)).isEqualTo(next);
                next += block.rows();
                assertThat(numbers.getLong(block.rows() - 1)).isEqualTo(next - 1);
            }
        }
        assertThat(next).isEqualTo(1_000_000);
    }

    @Test
    void streamsAResultThatHasNoEnd() {
        try (Stream<Long> numbers = db.query("SELECT number FROM system.numbers").stream(Long.class)) {
            assertThat(numbers.limit(3).toList()).containsExactly(0L, 1L, 2L);
        }
    }

    @Test
    void keepsTotalsExtremesAndLogsOutOfTheRows() {
        assertThat(db.query("SELECT count() FROM numbers(5) GROUP BY number % 2 WITH TOTALS ORDER BY 1")
                        .settings(Map.of("extremes", 1, "send_logs_level", "trace"))
                        .list(Long.class))
                .containsExactly(2L, 3L);
    }

    @Test
    void namesTheColumnsOfAnEmptyResult() {
        try (Result result =
                db.query("SELECT 1 AS a, toLowCardinality('') AS `b c` WHERE 0").blocks()) {
            assertThat(result.names()).containsExactly("a", "b c");
            assertThat(result.next()).isNull();
        }
    }

    @Test
    void aClosedResultDoesNotLookFinished() {
        Result result = db.query("SELECT number FROM system.numbers").blocks();
        assertThat(result.next()).isNotNull();
        result.close();
        assertThatIllegalStateException().isThrownBy(result::next);
    }

    @Test
    void settingsAndTheIdHoldForOneStatement() {
        String sql =
                "SELECT concat(getSetting('log_comment'), toString(getSetting('final')), toString(queryID() = 'mine'))";
        assertThat(db.query(sql)
                        .setting("log_comment", "it's\\\t")
                        .setting("final", true)
                        .id("mine")
                        .one(String.class))
                .isEqualTo("it's\\\ttrue1");
        assertThat(db.query(sql).one(String.class)).isEqualTo("false0");
    }

    @Test
    void readsBlocksThatAreSentAlong() {
        var block = new Block(
                List.of("n", "s"), List.of(Column.of("UInt8", UTC), Column.of("LowCardinality(String)", UTC)));
        for (int n = 0; n < 4; n++) block.append(n, "s" + n);
        assertThat(db.query(
                                "SELECT s FROM everything WHERE n IN (SELECT n FROM middle) AND n NOT IN (SELECT n FROM nothing)")
                        .table("nothing", block.slice(0, 0))
                        .table("everything", block)
                        .table("middle", block.slice(1, 3))
                        .list(String.class))
                .containsExactly("s1", "s2");
        assertThat(db.query("EXISTS TEMPORARY TABLE everything").one(Boolean.class))
                .isFalse();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.query("SELECT 1").table("t", Block.EMPTY));
    }

    @Test
    void takesAnyPositiveTimeOut() {
        assertThat(db.query("SELECT 1")
                        .timeout(ChronoUnit.FOREVER.getDuration())
                        .one(Integer.class))
                .isOne();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.query("SELECT 1").timeout(Duration.ZERO));
    }
}
