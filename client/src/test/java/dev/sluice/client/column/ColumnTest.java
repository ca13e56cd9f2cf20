package dev.sluice.client.column;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnTest {
    static Stream<Arguments> misfits() {
        return Stream.of(
                arguments("UInt8", 256),
                arguments("UInt8", -1),
                arguments("Int8", 128),
                arguments("Int16", -32_769),
                arguments("UInt32", 1L << 32),
                arguments("Int64", BigInteger.TWO.pow(63)),
                arguments("UInt64", -1L),
                arguments("UInt64", BigInteger.TWO.pow(64)),
                arguments("Int128", BigInteger.TWO.pow(127)),
                arguments("UInt256", BigInteger.TWO.pow(256)),
                arguments("Int32", 1.5),
                arguments("Int32", Double.NaN),
                arguments("Int32", "1"),
                arguments("Int32", null),
                arguments("Int256", new BigDecimal("1e999999999")),
                arguments("Decimal(3, 1)", new BigDecimal("12345.6")),
                arguments("Decimal(3, 1)", 100),
                arguments("Decimal(9, 2)", new BigDecimal("1.239")),
                arguments("Decimal(9, 2)", new BigDecimal("1e-999999999")),
                arguments("Float32", 1e39),
                arguments("Float64", new BigDecimal("1e309")),
                arguments("Bool", 2),
                arguments("String", 1),
                arguments("String", "a\ud83d"),
                arguments("String", "\ude00a"),
                arguments("FixedString(2)", "éa"),
                arguments("UUID", "1-2-3-4-5"),
                arguments("IPv4", "1.2"),
                arguments("IPv4", "1.2.3.256"),
                arguments("IPv6", "1::2::3"),
                arguments("IPv6", "localhost"),
                arguments("Enum8('a' = 1, 'c' = 3)", "b"),
                arguments("Enum8('a' = 1, 'c' = 3)", 2),
                arguments("Date", LocalDate.parse("1969-12-31")),
                arguments("Date", LocalDate.parse("2149-06-07")),
                arguments("Date32", LocalDate.parse("1899-12-31")),
                arguments("Date32", LocalDate.parse("2300-01-01")),
                arguments("Date", Instant.EPOCH),
                arguments("DateTime", Instant.parse("1900-01-01T00:00:00Z")),
                arguments("DateTime", Instant.ofEpochSecond(1L << 32)),
                arguments("DateTime64(3)", Instant.MAX),
                arguments("DateTime64(9)", Instant.parse("2262-04-11T23:47:16.854775808Z")),
                arguments("DateTime('Europe/Malta')", LocalDateTime.parse("2024-03-31T02:30")),
                arguments("Nullable(UInt8)", 256),
                arguments("LowCardinality(String)", null),
                arguments("Array(Array(UInt8))", List.of(List.of(1), List.of(2, 256))),
                arguments("Array(LowCardinality(String))", List.of("a", 1)),
                arguments("Tuple(UInt8, UInt8)", List.of(1)),
                arguments("Tuple(UInt8, UInt8)", List.of(1, 256)),
                arguments("Map(String, UInt8)", Map.of("a", 256)));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void refusesAValueThatDoesNotFitAndKeepsNothingOfIt(String type, Object value) {
        Column column = Column.of(type, UTC);
        column.appendZero();
        assertThatIllegalArgumentException().isThrownBy(() -> column.append(value));
        column.appendZero();
        assertThat(column.size()).isEqualTo(2);
        assertThat(column.get(1)).isEqualTo(column.get(0));
    }

    static Stream<Arguments> conversions() {
        return Stream.of(
                arguments("Int64", 0x1p60, Long.class, 1L << 60),
                arguments("Float64", 0x1p60, Long.class, 1L << 60),
                arguments("Int64", 1L << 60, Double.class, 0x1p60),
                arguments("Decimal(9, 2)", 0.1, BigDecimal.class, new BigDecimal("0.10")),
                arguments("Decimal(9, 2)", 0.1f, Double.class, 0.1),
                arguments("Decimal(9, 2)", new BigDecimal("7.0000"), int.class, 7),
                arguments("UInt64", (short) 7, byte.class, (byte) 7),
                arguments("UInt8", true, boolean.class, true),
                arguments("Float32", 0.5, double.class, 0.5),
                arguments("Enum8('MONDAY' = 1)", DayOfWeek.MONDAY, DayOfWeek.class, DayOfWeek.MONDAY),
                arguments("String", new byte[] {-1}, byte[].class, new byte[] {-1}),
                arguments("FixedString(2)", "a", byte[].class, new byte[] {'a', 0}),
                arguments("UUID", "0".repeat(31) + "F", UUID.class, new UUID(0, 15)),
                arguments("Array(UInt8)", new int[] {1, 2}, List.class, List.of(1, 2)),
                arguments("DateTime64(1)", Instant.ofEpochMilli(-10), Instant.class, Instant.ofEpochMilli(-100)),
                arguments(
                        "DateTime('Asia/Tokyo')",
                        Instant.EPOCH,
                        LocalDateTime.class,
                        LocalDateTime.parse("1970-01-01T09:00")));
    }

    @ParameterizedTest
    @MethodSource("conversions")
    void convertsExactly(String type, Object given, Class<?> wanted, Object expected) {
        assertThat(read(type, given, wanted)).isEqualTo(expected);
    }

    static Stream<Arguments> lossyReads() {
        return Stream.of(
                arguments("UInt64", BigInteger.TWO.pow(63), Long.class),
                arguments("UInt8", 200, Byte.class),
                arguments("UInt8", 2, Boolean.class),
                arguments("Int64", (1L << 53) + 1, Double.class),
                arguments("Decimal(38, 2)", new BigDecimal("1234567890123456.78"), Double.class),
                arguments("Decimal(9, 2)", 1.5, Long.class),
                arguments("Float64", Double.NaN, BigDecimal.class),
                arguments("Nullable(UInt8)", null, int.class),
                arguments("String", "1", Integer.class),
                arguments("String", "Someday", DayOfWeek.class));
    }

    @ParameterizedTest
    @MethodSource("lossyReads")
    void refusesToReadAsATypeThatCannotHoldTheValue(String type, Object given, Class<?> wanted) {
        Column column = Column.of(type, UTC);
        column.append(given);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ValueReader.of(column, wanted).read(0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Int7",
                "Array",
                "Array(",
                "Array()",
                "Map(String)",
                "Decimal(77, 0)",
                "Decimal(2, 3)",
                "FixedString(0)",
                "DateTime64(10)",
                "DateTime('Nowhere')",
                "Enum8('a' = 128)",
                "Enum8()",
                "Tuple(a UInt8, UInt8)"
            })
    void refusesAMalformedType(String type) {
        assertThatIllegalArgumentException().isThrownBy(() -> Column.of(type, UTC));
    }

    @Test
    void aBlockTakesARowWholeOrNotAtAll() {
        var block = new Block(List.of("s", "n"), List.of(Column.of("String", UTC), Column.of("UInt8", UTC)));
        block.append("a", 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> block.append("b", 256))
                .withMessage("row 2, column n: 256 is out of range for UInt8");
        assertThatIllegalArgumentException().isThrownBy(() -> block.append("b"));
        block.append("c", 3);
        assertThat(Arrays.asList(
                        block.rows(),
                        block.column("s").get(1),
                        block.column("n").get(1)))
                .containsExactly(2, "c", 3);
    }

    @Test
    void aSliceKeepsTheServersZone() {
        var block = new Block(List.of("t"), List.of(Column.of("Array(DateTime)", ZoneId.of("Asia/Tokyo"))));
        Block slice = block.slice(0, 0);
        slice.append(List.of(LocalDateTime.parse("1970-01-01T09:00")));
        assertThat(slice.column("t").get(0)).isEqualTo(List.of(Instant.EPOCH));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.slice(1, 0));
    }

    private static Object read(String type, Object given, Class<?> wanted) {
        Column column = Column.of(type, UTC);
        column.append(given);
        return ValueReader.of(column, wanted).read(0);
    }
}
