package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.client.sql.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Rows as records, plain objects and {@link Row}s. */
class MappingTest extends ServerFixture {
    record Mixed(
            int id,
            byte tiny,
            short small,
            long big,
            float single,
            double real,
            boolean flag,
            Long maybe,
            long present,
            String text,
            String coded,
            DayOfWeek day,
            BigDecimal amount,
            long whole,
            Instant at) {}

    static class Entity {
        private long betId;
    }

    static class Bet extends Entity {
        static final String KIND = "bet";
        transient int cached = 5;
        String note;
        Stake stake;
    }

    static class Stake {
        BigDecimal amount;
        List<Integer> lines;
    }

    static class Tipped extends Bet {
        int tip;
    }

    static class Frozen {
        final long v = 0;
    }

    static class Unbuildable {
        long v;

        Unbuildable(long v) {
            this.v = v;
        }
    }

    record AsByte(byte v) {}

    record AsShort(short v) {}

    record AsInt(int v) {}

    record AsLong(long v) {}

    record AsFloat(float v) {}

    record AsDouble(double v) {}

    record AsDay(DayOfWeek v) {}

    record Positive(long v) {
        Positive {
            if (v <= 0) throw new IllegalStateException("not positive");
        }
    }

    @Test
    void randomRecordsComeBackEqual() {
        String table = table("""
                id UInt32, tiny Int8, small Int16, big Int64, single Float32, real Float64, flag Bool, maybe Nullable(Int64),
                present Nullable(Int128), text String, coded LowCardinality(Nullable(String)), day Enum8('MONDAY', 'TUESDAY'),
                amount Decimal(18, 2), whole Decimal(30, 2), at DateTime64(3)""");
        var random = new SplittableRandom(3);
        List<Mixed> rows = IntStream.range(0, 3000)
                .mapToObj(id -> new Mixed(
                        id,
                        (byte) random.nextInt(),
                        (short) random.nextInt(),
                        random.nextLong(),
                        random.nextFloat(),
                        random.nextGaussian(),
                        random.nextBoolean(),
                        random.nextBoolean() ? null : random.nextLong(),
                        random.nextLong(),
                        "x".repeat(random.nextInt(200))
                                + List.of("", "\u007f", "é", "Ł", "😀").get(random.nextInt(5)),
                        random.nextInt(9) == 0 ? null : "c" + random.nextInt(300),
                        DayOfWeek.of(random.nextInt(1, 3)),
                        BigDecimal.valueOf(random.nextLong(-999_999_999_999_999_999L, 999_999_999_999_999_999L), 2),
                        random.nextLong(),
                        Instant.ofEpochMilli(random.nextLong(-1L << 40, 1L << 42))))
                .toList();
        // The second insert fills the buffers that the first left.
        db.insert(table, rows.subList(0, 2000));
        db.insert(table, rows.subList(2000, 3000));
        assertThat(db.query("SELECT * FROM " + table + " ORDER BY id")
                        .setting("max_block_size", 700)
                        .list(Mixed.class))
                .isEqualTo(rows);
    }

    @Test
    void aPlainObjectIsMappedByItsOwnAndInheritedFields() {
        String table = table("note String, bet_id UInt64, stake Tuple(lines Array(UInt8), amount Decimal(9, 2))");
        var bet = new Bet();
        ((Entity) bet).betId = 7;
        bet.note = Bet.KIND;
        bet.stake = new Stake();
        bet.stake.amount = new BigDecimal("1.50");
        bet.stake.lines = List.of(1, 2);
        db.insert(table, List.of(bet));
        Bet read = db.query("SELECT *, 9 AS cached FROM " + table).one(Bet.class);
        assertThat(read).usingRecursiveComparison().isEqualTo(bet);
        assertThat(((Entity) read).betId).isEqualTo(7);
        assertThat(read.cached).isEqualTo(5);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.insert(table, List.of(bet, new Tipped())))
                .withMessageContainingAll("row 2 is a ", "Tipped", "like the first");
    }

    @Test
    void aClassThatIsOnlyInsertedNeedsNoConstructor() {
        String table = table("v UInt8");
        db.insert(table, List.of(new Unbuildable(4)));
        assertThat(db.query("SELECT v FROM " + table).one(long.class)).isEqualTo(4);
    }

    static Stream<Arguments> unreadable() {
        return Stream.of(
                arguments("128", AsByte.class, "column v: this UInt8 cannot be read as Byte: 128"),
                arguments("32768", AsShort.class, "cannot be read as Short: 32768"),
                arguments("2147483648", AsInt.class, "cannot be read as Integer: 2147483648"),
                arguments("18446744073709551615", AsLong.class, "column v: this UInt64 cannot be read as Long"),
                arguments("1.5", AsLong.class, "cannot be read as Long: 1.5"),
                arguments("toDecimal64('1.5', 2)", AsLong.class, "cannot be read as Long: 1.50"),
                arguments("now()", AsLong.class, "cannot be read as Long"),
                arguments("NULL::Nullable(Int64)", AsLong.class, "column v: NULL cannot be read as long"),
                arguments("0.1", AsFloat.class, "cannot be read as Float"),
                arguments("9007199254740993", AsDouble.class, "cannot be read as Double"),
                arguments("'x'::Enum8('x')", AsDay.class, "cannot be read as DayOfWeek: x"),
                arguments("0", Positive.class, "not positive"),
                arguments("1", Frozen.class, "its field v is final"),
                arguments("1", Unbuildable.class, "needs a constructor without parameters"));
    }

    @ParameterizedTest
    @MethodSource("unreadable")
    void aValueIsReadExactlyOrNotAtAll(String value, Class<?> type, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.query("SELECT " + value + " AS v").one(type))
                .withMessageContaining(reason);
    }

    @Test
    void aRowGivesValuesByNameOrIndex() {
        Row row = db.query("SELECT 7::UInt64 AS bet_id, 'a' AS note, 0.5 AS odds, NULL::Nullable(Int8) AS gap")
                .one(Row.class);
        assertThat(row.names()).containsExactly("bet_id", "note", "odds", "gap");
        assertThat(row.get(0)).isEqualTo(BigInteger.valueOf(7));
        assertThat(row.get("betId", int.class)).isEqualTo(7);
        assertThat(row.getLong("bet_id")).isEqualTo(7);
        assertThat(row.getDouble("odds")).isEqualTo(0.5);
        assertThat(row.getString("note")).isEqualTo("a");
        assertThat(row.get("gap")).isNull();
        assertThat(row).hasToString("Row[bet_id=7, note=a, odds=0.5, gap=null]");
        assertThatIllegalArgumentException().isThrownBy(() -> row.getLong(3)).withMessageContaining("column gap: NULL");
        assertThatIllegalArgumentException().isThrownBy(() -> row.get(4)).withMessageContaining("no column 4");
        assertThatIllegalArgumentException().isThrownBy(() -> row.get("x")).withMessageContaining("no column `x`");
    }

    @Test
    void rowsKeepTheirValuesAfterLaterBlocks() {
        try (Stream<Row> rows = db.query("SELECT number, toLowCardinality(toString(number)) FROM numbers(50)")
                .setting("max_block_size", 7)
                .rows()) {
            assertThat(rows.toList().stream().map(row -> row.getLong(0) + "=" + row.getString(1)))
                    .containsExactlyElementsOf(
                            IntStream.range(0, 50).mapToObj(n -> n + "=" + n).toList());
        }
    }

    @Test
    void rowsDoNotShareTheBytesOfADictionaryEntry() {
        List<byte[]> values =
                db.query("SELECT toLowCardinality('a') FROM numbers(2)").list(byte[].class);
        assertThat(values.getFirst()).isEqualTo(values.getLast()).isNotSameAs(values.getLast());
    }

    record Containers(HashMap<Long, BigDecimal> m, Collection<Long> c, List<? extends BigDecimal> w) {}

    record Box<T>(T v) {}

    @Test
    void elementTypesHoldForAnyDeclaredContainer() {
        Containers read =
                db.query("SELECT map(toUInt64(7), 9) AS m, [7] AS c, [7] AS w").one(Containers.class);
        assertThat(read)
                .isEqualTo(new Containers(
                        new HashMap<>(Map.of(7L, BigDecimal.valueOf(9))), List.of(7L), List.of(BigDecimal.valueOf(7))));
        assertThatThrownBy(() -> db.query("SELECT 1 AS v").one(Box.class)).hasMessageContaining("type variable T");
    }

    @Test
    void aClassIsMatchedAnewWithOtherColumns() {
        record Pair(int a, int b) {}
        for (String columns : List.of("1 AS a, 2 AS b", "2 AS b, 1 AS a", "0 AS c, 1 AS A, 2 AS b", "1 AS a, 2 AS b"))
            assertThat(db.query("SELECT " + columns).one(Pair.class)).isEqualTo(new Pair(1, 2));
    }

    record AsAnything(Object v) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Enum8('a' = 1) | 02               | the stored code 2
            DateTime64(0)  | ffffffffffffff7f | beyond any calendar
            DateTime64(1)  | 0000000000000080 | beyond any calendar
            """)
    void aValueThatItsTypeDoesNotAllowFailsWhenFetched(String type, String hex, String reason) {
        Query query =
                db.query("SELECT v FROM format(RowBinary, " + Sql.string("v " + type) + ", unhex('" + hex + "'))");
        Row row = query.one(Row.class);
        List<ThrowingCallable> fetches =
                List.of(() -> row.get(0), () -> query.one(Object.class), () -> query.one(AsAnything.class));
        for (ThrowingCallable fetch : fetches)
            assertThatThrownBy(fetch).isInstanceOf(ProtocolException.class).hasMessageContaining(reason);
    }
}
