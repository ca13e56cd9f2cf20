package dev.sluice.client;

import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.TypedValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The types in which a value's own class or text decides how it is stored, and the other classes that some types take. */
class OpenTypesTest extends ServerFixture {
    record Bet(long id, String game) {}

    static Stream<Arguments> choices() {
        List<List<Double>> line = List.of(List.of(1.0, 2.0));
        return Stream.of(
                arguments("Dynamic", "2020-01-01", "String 2020-01-01"),
                arguments("Dynamic", (short) 1, "Int16 1"),
                arguments("Dynamic", BigInteger.TWO.pow(64), "Int128 18446744073709551616"),
                arguments("Dynamic", new BigDecimal("1E+3"), "Decimal(38, 0) 1000"),
                arguments("Dynamic", new int[] {1}, "Array(Nullable(Int32)) [1]"),
                arguments("Dynamic", List.of(1L, 2.5), "Array(Nullable(Float64)) [1,2.5]"),
                arguments("Dynamic", List.of(Long.MAX_VALUE, 2.5), "Array(Dynamic) [9223372036854775807,2.5]"),
                arguments("Dynamic", List.of(List.of(), List.of(1L)), "Array(Array(Nullable(Int64))) [[],[1]]"),
                arguments("Dynamic", asList(null, List.of(1L)), "Array(Dynamic) [NULL,[1]]"),
                arguments("Dynamic", new TypedValue("Decimal32(2)", 1), "Decimal(9, 2) 1"),
                arguments(
                        "Dynamic",
                        new TypedValue("Array(Variant(UInt8,String))", List.of("1", 1)),
                        "Array(Variant(String, UInt8)) ['1',1]"),
                arguments("Variant(FixedString(2), Int64, String)", "42", "String 42"),
                arguments("Variant(Float32, Int64)", 16_777_217, "Int64 16777217"),
                arguments("Variant(Float32, Int64)", 0.1, "Float32 0.1"),
                arguments("Variant(Bool, Int8)", true, "Bool true"),
                arguments("Variant(Decimal(9, 2), Float64)", new BigDecimal("0.1"), "Decimal(9, 2) 0.1"),
                arguments("Variant(Int8, Decimal32(2))", new TypedValue("Decimal32(2)", 1), "Decimal(9, 2) 1"),
                arguments("Geometry", line, "LineString [(1,2)]"),
                arguments("Geometry", new TypedValue("Ring", line), "Ring [(1,2)]"));
    }

    @ParameterizedTest(name = "{0} {2}")
    @MethodSource("choices")
    void aValueGetsTheSameTypeInAnInsertAndAsAParameter(String type, Object value, String expected) {
        String describe = "SELECT concat(toString(%s(v)), ' ', toString(v)) FROM "
                .formatted(type.equals("Dynamic") ? "dynamicType" : "variantType");
        assertThat(db.query(describe + stored(type, value)).one(String.class)).isEqualTo(expected);
        assertThat(db.query(describe + "(SELECT {p:" + type + "} AS v)")
                        .param("p", value)
                        .setting("allow_suspicious_variant_types", 1)
                        .one(String.class))
                .isEqualTo(expected);
    }

    static Stream<Arguments> forms() {
        return Stream.of(
                arguments(
                        "JSON",
                        " {\"a\": {\"b\": [1, null], \"c\": null}, \"d\": \"\\u00e9\\n\"} ",
                        "{\"a\":{\"b\":[1,null]},\"d\":\"é\\n\"}"),
                arguments(
                        "JSON", "{\"a\":1.00000000000000000001,\"b\":1e2}", "{\"a\":1.00000000000000000001,\"b\":100}"),
                arguments("JSON", Map.of("bet", new Bet(1, "x")), "{\"bet\":{\"game\":\"x\",\"id\":1}}"),
                arguments(
                        "JSON(m Map(String, Int8), n Int8)",
                        Map.of("m", Map.of("a.b", 1)),
                        "{\"m\":{\"a.b\":1},\"n\":0}"),
                arguments(
                        "JSON(SKIP a, SKIP REGEXP '^x$')", "{\"a\":{\"b\":1},\"ab\":2,\"x\":{\"y\":3}}", "{\"ab\":2}"),
                arguments("Time64(1)", LocalTime.of(1, 2, 3, 490_000_000), "01:02:03.4"),
                arguments("IntervalMinute", Duration.ofHours(-2), "-120"),
                arguments("IntervalWeek", Period.ofDays(14), "2"),
                arguments("IntervalQuarter", Period.ofYears(1), "4"));
    }

    @ParameterizedTest(name = "{0} {2}")
    @MethodSource("forms")
    void takesOtherForms(String type, Object value, String expected) {
        assertThat(db.query("SELECT toString(v) FROM " + stored(type, value)).one(String.class))
                .isEqualTo(expected);
    }

    static Stream<Arguments> refusals() {
        Map<String, Object> endlessMap = new HashMap<>();
        endlessMap.put("a", endlessMap);
        List<Object> endlessList = new ArrayList<>();
        endlessList.add(endlessList);
        return Stream.of(
                arguments("Time", Duration.ofHours(-1000), "out of range"),
                arguments("BFloat16", 1e39, "out of range"),
                arguments("IntervalHour", Duration.ofMinutes(90), "not a whole number"),
                arguments("IntervalMonth", Period.of(0, 1, 1), "not a whole number"),
                arguments("IntervalNanosecond", Duration.ofDays(200_000), "out of range"),
                arguments("Tuple()", List.of(1), "do not fit"),
                arguments("Nullable(Nothing)", "", "does not fit"),
                arguments("Variant(Int8, String)", 300, "fits no member"),
                arguments("Variant(Int8, String)", new TypedValue("Int16", 1), "not a member"),
                arguments("Variant(BFloat16, Float32)", Math.PI, "TypedValue"),
                arguments("Variant(Decimal(18, 2), Float64)", new BigDecimal("12345678901234567.89"), "rounded"),
                arguments("Dynamic", LocalDateTime.of(2020, 1, 1, 0, 0), "TypedValue"),
                arguments("Dynamic", new BigDecimal("1e-77"), "decimal places"),
                arguments("Dynamic", new TypedValue("Nullable(Int8)", 1), "cannot have the type"),
                arguments("Dynamic", new TypedValue("QBit(Float32, 1)", 1), "QBit(Float32, 1) is not supported"),
                arguments("Dynamic", endlessList, "nested over"),
                arguments("JSON", endlessMap, "over 1000 characters"),
                arguments("JSON", "[1]", "expected '{' at character 1"),
                arguments("JSON", "{\"a\":01}", "expected '}'"),
                arguments("JSON", "{} x", "expected the end"),
                arguments("JSON", "{\"a\":\"\\x\"}", "an escape"),
                arguments("JSON", "{\"\\ud800\":1}", "surrogate"),
                arguments("JSON", "{\"a\":" + "[".repeat(9999), "nested over"),
                arguments("JSON", "{\"a.b\":1,\"a\":{\"b\":2}}", "two values for the path a.b"),
                arguments("JSON", Map.of(1, 1), "must be text"),
                arguments("JSON(a Int8)", Map.of("a", 300, "b", 1), "path a: 300 is out of range"));
    }

    @ParameterizedTest(name = "{0} {2}")
    @MethodSource("refusals")
    void refusesAndStaysEmpty(String type, Object value, String reason) {
        Column column = Column.of(type, ZoneOffset.UTC);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> column.append(value))
                .withMessageContaining(reason);
        assertThat(column.size()).isZero();
        assertThat(column.byteSize()).isZero();
    }

    static Stream<Arguments> readings() {
        return Stream.of(
                arguments("7::Int8::Dynamic", Long.class, 7L),
                arguments("'x'::Variant(Int8, String)", TypedValue.class, new TypedValue("String", "x")),
                arguments("'{\"a\":{\"b\":\"/\"}}'::JSON", String.class, "{\"a\":{\"b\":\"\\/\"}}"),
                arguments(
                        "'{\"a\":[{\"b\":\"2020-01-02\"}]}'::JSON(max_dynamic_paths=0)",
                        Object.class,
                        Map.of("a", List.of(Map.of("b", LocalDate.of(2020, 1, 2))))),
                arguments(
                        "[1::SimpleAggregateFunction(sum, UInt64)]::Dynamic(max_types=0)",
                        Object.class,
                        List.of(BigInteger.ONE)),
                arguments("'10:30:00'::Time", LocalTime.class, LocalTime.of(10, 30)),
                arguments("INTERVAL 2 DAY", Duration.class, Duration.ofDays(2)),
                arguments("INTERVAL 5 QUARTER", Period.class, Period.of(1, 3, 0)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("readings")
    void readsAsAnotherClass(String expression, Class<?> type, Object expected) {
        assertThat(db.query("SELECT " + expression).setting("readonly", 1).one(type))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1970-01-01T00:01:40.500Z",
                "2025-03-01T10:00:00.123Z",
                "2299-12-31T23:59:59.999Z",
                "1950-01-01T00:00:00.001Z"
            })
    void anInstantInsideAParameterStaysAsItIs(Instant instant) {
        Map<String, Object> value = Map.of("t", instant);
        for (String type :
                List.of("JSON(t DateTime64(3, 'Asia/Tokyo'))", "Map(String, Variant(DateTime64(3), String))")) {
            assertThat(db.query("SELECT {p:" + type + "}").param("p", value).one(Object.class))
                    .as(type)
                    .isEqualTo(value);
        }
    }

    @Test
    void textInAParameterStaysText() {
        String text = "'), {q:Int8} \\' -- \0\n";
        for (Object value : List.of(text, List.of(text, 1L), Map.of(text, text))) {
            assertThat(db.query("SELECT {p:Dynamic}").param("p", value).one(Object.class))
                    .isEqualTo(value);
        }
    }

    @Test
    void aParameterCanBeGivenAgainAndServeInAnInsert() {
        String table = table("d Dynamic, s String");
        db.query("INSERT INTO " + table + " VALUES ({p:Dynamic}, {p:String})")
                .param("p", "old")
                .param("p", "1.0")
                .execute();
        assertThat(db.query("SELECT toString((d, s)) FROM " + table).one(String.class))
                .isEqualTo("('1.0','1.0')");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2020-01-02                    | true
            2020                          | true
            20200102                      | true
            1740823200                    | true
            1740823200.5                  | true
            10:30                         | true
            1.2.2020                      | true
            2020.01.02                    | true
            2020-01                       | true
            Jan 2 2020                    | false
            2 January 2020                | false
            2Jan20                        | false
            order 2020-17                 | true
            2020/01/02                    | false
            2020-1-2                      | false
            02/01/2020                    | false
            2020-01-02 10:00              | false
            2020-01-02T10                 | false
            20200102T100000               | false
            2020-01-02T10:00:00+02:00     | false
            Thu, 02 Jan 2020 10:00:00 GMT | false
            """)
    void aStringInAJsonParameterKeepsItsTextOrIsRefused(String text, boolean passes) {
        Map<String, String> value = Map.of("a", text);
        Query untyped = db.query("SELECT toString(j.a) FROM (SELECT {p:JSON} AS j)");
        if (passes) assertThat(untyped.param("p", value).one(String.class)).isEqualTo(text);
        else assertThatIllegalArgumentException().isThrownBy(() -> untyped.param("p", value));
        assertThat(db.query("SELECT {p:JSON(a String)}").param("p", value).one(Object.class))
                .isEqualTo(value);
    }

    @Test
    void theValuesOfAJsonMapTakeTheClassThatIsAskedFor() {
        record Prices(Map<String, BigDecimal> j) {}
        assertThat(db.query("SELECT '{\"a\":1,\"t\":2}'::JSON(t Int8) AS j").one(Prices.class).j)
                .isEqualTo(Map.of("a", BigDecimal.ONE, "t", BigDecimal.TWO));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.query("SELECT '{\"a\":\"x\"}'::JSON AS j").one(Prices.class))
                .withMessageContaining("cannot be read as BigDecimal");
    }

    @Test
    void refusesAJsonParameterThatTheServerWouldAlter() {
        for (Object value : List.of(
                new BigDecimal("1.00000000000000000001"),
                Double.NaN,
                Instant.EPOCH,
                List.of(9007199254740993L, 0.5),
                List.of(true, 1),
                List.of(true, "a"),
                List.of(List.of(true), List.of(2.5)),
                Arrays.asList(List.of(1), null),
                List.of(-1, new BigInteger("18446744073709551615")))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> db.query("SELECT {p:JSON}").param("p", Map.of("a", value)))
                    .withMessageContaining("give its path a type");
        }
        for (String kept : List.of(
                "[1,0.5]",
                "[1,null]",
                "[1,\"a\"]",
                "[true,null]",
                "[[1],[]]",
                "[[1],2]",
                "[{\"b\":true},{\"b\":1}]",
                "[9007199254740993,-1]")) {
            String text = "{\"a\":" + kept + "}";
            assertThat(db.query("SELECT toString({p:JSON})").param("p", text).one(String.class))
                    .isEqualTo(text);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> db.query("SELECT {p:JSON}").param("p", Map.of("a", new byte[] {-1})))
                .withMessageContaining("UTF-8");
    }

    /** Rare paths, and those past the type's limit, go to the shared part, where the server must still find them. */
    @ParameterizedTest
    @ValueSource(strings = {"JSON", "JSON(max_dynamic_paths=1)"})
    void theServerFindsEveryPath(String type) {
        String table = table("v " + type);
        try (Insert insert = db.query("INSERT INTO " + table + " VALUES").openInsert()) {
            Block block = insert.sample();
            for (long row = 0; row < 3000; row++)
                block.append(Map.of("n", row, "k" + row, row, "é", 1L, "all", List.of(Map.of("x", 2L))));
            insert.send(block);
            insert.finish();
        }
        assertThat(db.query("SELECT toString((sum(v.n.:Int64), sum(v.k77.:Int64), sum(v.`é`.:Int64),"
                                + " sum(v.all[].x.:Int64[1]))) FROM " + table)
                        .one(String.class))
                .isEqualTo("(4498500,77,3000,6000)");
    }

    @Test
    void theDeepestValueThatIsTakenIsOneThatTheServerStores() {
        for (boolean objects : new boolean[] {false, true}) {
            Column column = Column.of("JSON", ZoneOffset.UTC);
            Object deepest = 1L;
            try {
                while (true) {
                    Object deeper = List.of(objects ? Map.of("a", deepest) : deepest);
                    column.append(Map.of("a", deeper));
                    deepest = deeper;
                }
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageContaining("nested over 64 deep");
            }
            Map<String, Object> value = Map.of("a", deepest);
            assertThat(db.query("SELECT v FROM " + stored("JSON", value)).one(Object.class))
                    .isEqualTo(value);
        }
    }

    private String stored(String type, Object value) {
        db.query("CREATE OR REPLACE TABLE stored (v " + type
                        + ") ENGINE = MergeTree ORDER BY () SETTINGS min_bytes_for_wide_part = 0")
                .setting("allow_suspicious_variant_types", 1)
                .execute();
        try (Insert insert = db.query("INSERT INTO stored VALUES").openInsert()) {
            Block block = insert.sample();
            block.append(new Object[] {value});
            insert.send(block);
            insert.finish();
        }
        return "stored";
    }
}
