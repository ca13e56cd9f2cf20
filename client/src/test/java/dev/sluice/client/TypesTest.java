package dev.sluice.client;

import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.ValueText;
import dev.sluice.client.sql.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each value is held against the server's own text, so that a mistake made both ways cannot cancel out. */
class TypesTest extends ServerFixture {
    /** A value, and how the server prints it inside an array. */
    record Sample(Object value, String text) {}

    static Stream<Arguments> types() throws UnknownHostException {
        return Stream.of(
                numbers("Int8", -128, 0, 127),
                numbers("UInt8", 0, 255),
                numbers("Int16", -32_768, 32_767),
                numbers("UInt16", 258, 65_535),
                numbers("Int32", Integer.MIN_VALUE, Integer.MAX_VALUE),
                numbers("UInt32", 0L, 0xffff_ffffL),
                numbers("Int64", Long.MIN_VALUE, -1L, Long.MAX_VALUE),
                numbers("UInt64", BigInteger.ONE, BigInteger.TWO.pow(63), below(64)),
                numbers("Int128", below(127).not(), BigInteger.valueOf(-2), below(127)),
                numbers("UInt128", BigInteger.TWO.pow(64), below(128)),
                numbers("Int256", below(255).not(), below(255)),
                numbers("UInt256", BigInteger.ZERO, below(256)),
                numbers("Bool", true, false),
                type("Float32", 0.1f, "0.1", Float.MAX_VALUE, "3.4028235e38", -0f, "-0", Float.NaN, "nan"),
                type(
                        "Float64",
                        0.1,
                        "0.1",
                        1e21,
                        "1e21",
                        1.5e-7,
                        "1.5e-7",
                        -Double.MAX_VALUE,
                        "-1.7976931348623157e308",
                        Double.NEGATIVE_INFINITY,
                        "-inf",
                        Double.POSITIVE_INFINITY,
                        "inf"),
                decimals("Decimal(3, 1)", "99.9", "-0.1"),
                decimals("Decimal(9, 9)", "0.999999999", "-0.000000001"),
                decimals("Decimal(18, 2)", "-9999999999999999.99", "0.01"),
                decimals("Decimal(38, 0)", "9".repeat(38), "-" + "9".repeat(38)),
                decimals("Decimal(76, 38)", "-" + "9".repeat(38) + "." + "9".repeat(38)),
                type("Decimal128(4)", new BigDecimal("-1.5000"), "-1.5"),
                type("Decimal256(4)", new BigDecimal("-1.5000"), "-1.5"),
                type("String", "", "''", "é😀", "'é😀'", "x".repeat(20_000), "'" + "x".repeat(20_000) + "'"),
                type("String", "it's", "'it\\'s'", "\t\n\r\0", "'\\t\\n\\r\\0'", "C:\\temp\\", "'C:\\\\temp\\\\'"),
                type("Nullable(String)", null, "NULL", "\\N", "'\\\\N'", "NULL", "'NULL'", "", "''"),
                type("FixedString(3)", "abc", "'abc'", "\0é", "'\\0é'"),
                texts("UUID", UUID.fromString("00112233-4455-6677-8899-aabbccddeeff"), new UUID(-1, 0)),
                type("IPv4", ip(1, 2, 3, 4), "'1.2.3.4'", ip(255, 255, 255, 0), "'255.255.255.0'"),
                type(
                        "IPv6",
                        ip6("2001:db8:0:0:1:0:0:ff"),
                        "'2001:db8::1:0:0:ff'",
                        ip6("::"),
                        "'::'",
                        ip6("::1"),
                        "'::1'",
                        ip6("10::"),
                        "'10::'",
                        ip(1, 2, 3, 4),
                        "'::ffff:1.2.3.4'",
                        ip6("1:0:3:4:5:6:7:8"),
                        "'1:0:3:4:5:6:7:8'"),
                texts("Date", LocalDate.EPOCH, LocalDate.parse("2024-03-10"), LocalDate.parse("2149-06-06")),
                texts(
                        "Date32",
                        LocalDate.parse("1900-01-01"),
                        LocalDate.parse("1969-12-31"),
                        LocalDate.parse("2299-12-31")),
                times(
                        "DateTime('UTC')",
                        "1970-01-01 00:00:00",
                        "1970-01-01 00:01:40",
                        "2050-01-01 00:00:00",
                        "2106-02-07 06:28:15"),
                times("DateTime64(0, 'UTC')", "1900-01-01 00:00:00", "1969-12-31 23:59:59", "2299-12-31 23:59:59"),
                times(
                        "DateTime64(3, 'UTC')",
                        "1900-01-01 00:00:00.001",
                        "1969-12-31 23:59:58.500",
                        "1969-12-31 23:59:59.000",
                        "1970-01-01 00:20:34.000",
                        "2299-12-31 23:59:59.999"),
                times("DateTime64(8, 'UTC')", "1970-01-01 00:00:00.00000000", "1960-01-01 00:00:00.00000001"),
                times("DateTime64(9, 'UTC')", "1900-01-01 00:00:00.000000000", "2262-04-11 23:47:16.854775807"),
                type("DateTime('Asia/Tokyo')", Instant.EPOCH, "'1970-01-01 09:00:00'"),
                type("DateTime('Fixed/UTC+05:30:00')", Instant.EPOCH, "'1970-01-01 05:30:00'"),
                type("Enum8('a,b)' = -128, 'it\\'s' = 0, '0' = 127)", "a,b)", "'a,b)'", "it's", "'it\\'s'", "0", "'0'"),
                type("Enum16('é\\t' = -32768, '' = 32767)", "é\t", "'é\\t'", "", "''"),
                type("Nullable(Enum8('a' = 5))", null, "NULL", "a", "'a'"),
                type("Nullable(Int64)", 0L, "0", null, "NULL", -1L, "-1"),
                type(
                        "Nullable(DateTime64(3, 'UTC'))",
                        null,
                        "NULL",
                        Instant.ofEpochMilli(-1500),
                        "'1969-12-31 23:59:58.500'"),
                type("LowCardinality(String)", "a", "'a'", "", "''", "b", "'b'", "a", "'a'"),
                type("LowCardinality(Nullable(String))", "", "''", null, "NULL", "a", "'a'"),
                type("LowCardinality(Nullable(UInt16))", 0, "0", null, "NULL", 7, "7"),
                type(
                        "LowCardinality(Date)",
                        LocalDate.EPOCH,
                        "'1970-01-01'",
                        LocalDate.EPOCH.plusDays(1),
                        "'1970-01-02'"),
                type("SimpleAggregateFunction(sum, Int64)", 5L, "5"),
                type("BFloat16", -1.5f, "-1.5", 0.099609375f, "0.099609375", Float.NaN, "nan"),
                type("Time", Duration.ofSeconds(-3723), "'-01:02:03'", Duration.ofSeconds(3_599_999), "'999:59:59'"),
                type("Time64(3)", Duration.ofMillis(-500), "'-00:00:00.500'", Duration.ZERO, "'00:00:00.000'"),
                type("Time64(9)", Duration.ofHours(1000).minusNanos(1), "'999:59:59.999999999'"),
                numbers("IntervalNanosecond", Long.MIN_VALUE, Long.MAX_VALUE),
                numbers("IntervalYear", -3L),
                type("Tuple()", List.of(), "()"),
                type("Point", List.of(1.5, -2.0), "(1.5,-2)"),
                type("Ring", List.of(List.of(1.0, 2.0)), "[(1,2)]"),
                type("MultiPolygon", List.of(List.of(List.of(List.of(1.0, 2.0)))), "[[[(1,2)]]]"),
                type("Geometry", List.of(1.0, 2.0), "(1,2)", List.of(List.of(1.0, 2.0)), "[(1,2)]", null, "NULL"),
                type("Variant(String, Int64, Array(UInt8))", "42", "'42'", 42L, "42", List.of(1), "[1]", null, "NULL"),
                type("Dynamic", "1.0", "'1.0'", 1e30, "1e30", List.of(1L, "a"), "[1,'a']", null, "NULL"),
                type("Dynamic(max_types=0)", new BigDecimal("1.5"), "1.5", LocalDate.EPOCH, "'1970-01-01'"),
                type("JSON", Map.of("a.b", 1L, "c", List.of("it's")), "'{\"a\":{\"b\":1},\"c\":[\"it\\'s\"]}'"),
                type("Nested(a Dynamic)", List.of(List.of("1")), "[('1')]", List.of(), "[]"),
                type("Nullable(JSON)", null, "NULL", Map.of(), "'{}'"),
                type(
                        "JSON(a.b Decimal(38, 20))",
                        Map.of("a.b", new BigDecimal("1.00000000000000000001")),
                        "'{\"a\":{\"b\":1.00000000000000000001}}'"),
                type("Array(Array(Nullable(Int8)))", List.of(List.of(), asList(null, -1)), "[[],[NULL,-1]]"),
                type("Array(String)", List.of("\\", "'", "\t", ""), "['\\\\','\\'','\\t','']"),
                type(
                        "Array(LowCardinality(Nullable(String)))",
                        asList(null, "", "a"),
                        "[NULL,'','a']",
                        List.of(),
                        "[]"),
                type("Tuple(UInt8)", List.of(1), "(1)"),
                type("Tuple(`a, b` LowCardinality(String), String Nullable(UInt8))", asList("x", null), "('x',NULL)"),
                type("Map(String, Array(UInt8))", Map.of(), "{}", Map.of("k'", List.of(1)), "{'k\\'':[1]}"),
                type(
                        "Map(LowCardinality(String), Map(Date, Tuple(Bool, LowCardinality(String))))",
                        Map.of("k", Map.of(LocalDate.EPOCH, List.of(true, "v"))),
                        "{'k':{'1970-01-01':(true,'v')}}",
                        Map.of("k", Map.of()),
                        "{'k':{}}"),
                type(
                        "Nested(a UInt8, b LowCardinality(String))",
                        List.of(List.of(1, "x")),
                        "[(1,'x')]",
                        List.of(),
                        "[]"));
    }

    /** The rows go as one block, and then again as slices of one row. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("types")
    void storesAndReadsBack(String type, List<Sample> samples) {
        String table = table("i UInt8, v " + type);
        try (Insert insert = db.query("INSERT INTO " + table + " VALUES")
                .setting("min_insert_block_size_rows", 0)
                .setting("min_insert_block_size_bytes", 0)
                .openInsert()) {
            Block block = insert.sample();
            for (Sample sample : samples) block.append(block.rows(), sample.value);
            insert.send(block);
            for (int row = 0; row < block.rows(); row++) insert.send(block.slice(row, row + 1));
            insert.finish();
        }
        int rows = 0;
        try (Result result = db.query("SELECT i, v, [v] AS wrapped, toString([v]) AS text FROM " + table)
                .blocks()) {
            for (Block block = result.next(); block != null; block = result.next()) {
                for (int row = 0; row < block.rows(); row++, rows++) {
                    Sample sample = samples.get((int) block.column("i").get(row));
                    assertThat(block.column("text").get(row)).isEqualTo("[" + sample.text + "]");
                    assertThat(block.column("v").get(row)).isEqualTo(sample.value);
                    assertThat(ValueText.display(block.column("wrapped"), row)).isEqualTo("[" + sample.text + "]");
                }
            }
        }
        assertThat(rows).isEqualTo(2 * samples.size());
    }

    /** The server parses a parameter in one way at the top level, and in another inside an array. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("types")
    void passesAsAParameter(String type, List<Sample> samples) {
        String sql = "SELECT [toString([{top:%1$s}]), toString({nested:Array(%1$s)})]".formatted(type);
        for (Sample sample : samples) {
            List<Object> nested = new ArrayList<>();
            nested.add(sample.value);
            Object texts = db.query(sql)
                    .param("top", sample.value)
                    .param("nested", nested)
                    .one(Object.class);
            assertThat(texts).isEqualTo(List.of("[" + sample.text + "]", "[" + sample.text + "]"));
        }
    }

    private static Arguments type(String type, Object... valuesAndTexts) {
        List<Sample> samples = new ArrayList<>();
        for (int i = 0; i < valuesAndTexts.length; i += 2)
            samples.add(new Sample(valuesAndTexts[i], (String) valuesAndTexts[i + 1]));
        return arguments(type, samples);
    }

    private static Arguments numbers(String type, Object... values) {
        return arguments(
                type,
                Stream.of(values)
                        .map(value -> new Sample(value, value.toString()))
                        .toList());
    }

    private static Arguments texts(String type, Object... values) {
        return arguments(
                type,
                Stream.of(values)
                        .map(value -> new Sample(value, Sql.string(value.toString())))
                        .toList());
    }

    private static Arguments decimals(String type, String... texts) {
        return arguments(
                type,
                Stream.of(texts)
                        .map(text -> new Sample(new BigDecimal(text), text))
                        .toList());
    }

    private static Arguments times(String type, String... texts) {
        return arguments(
                type,
                Stream.of(texts)
                        .map(text -> new Sample(Instant.parse(text.replace(' ', 'T') + "Z"), Sql.string(text)))
                        .toList());
    }

    private static BigInteger below(int powerOfTwo) {
        return BigInteger.TWO.pow(powerOfTwo).subtract(BigInteger.ONE);
    }

    private static InetAddress ip(int a, int b, int c, int d) throws UnknownHostException {
        return InetAddress.getByAddress(new byte[] {(byte) a, (byte) b, (byte) c, (byte) d});
    }

    private static InetAddress ip6(String literal) throws UnknownHostException {
        return InetAddress.getAllByName("[" + literal + "]")[0];
    }
}
