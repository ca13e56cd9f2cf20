package dev.sluice.pipeline.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.pipeline.decode.ColumnRule.Unit;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each type takes, and what it refuses. */
class ValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Int8                 | -128                    | -128
            Int8                 | "+7"                    | 7
            Int8                 | "007"                   | 7
            Int8                 | 1.0                     | 1
            Int8                 | 1.2e1                   | 12
            Int8                 | true                    | 1
            Int8                 | "false"                 | 0
            Int8                 | null                    | 0
            UInt8                | -0                      | 0
            UInt8                | 0e9999999               | 0
            Int64                | -9223372036854775808    | -9223372036854775808
            UInt64               | 18446744073709551615    | 18446744073709551615
            Int128               | 18446744073709551615    | 18446744073709551615
            UInt128              | 18446744073709551616    | 18446744073709551616
            Decimal(3, 1)        | -99.9                   | -99.9
            Decimal(3, 1)        | "1.500"                 | 1.5
            Decimal(3, 1)        | ".5"                    | 0.5
            Decimal(76, 4)       | -15e-1                  | -1.5000
            Float32              | 16777217                | 1.6777216E7
            Float64              | -0.0                    | -0.0
            Float64              | NaN                     | NaN
            Float64              | -Infinity               | -Infinity
            Float32              | "inf"                   | Infinity
            Bool                 | "TRUE"                  | true
            Bool                 | 0                       | false
            String               | "a\\u00e9\\ud83d\\ude00" | aé😀
            String               | 1.50                    | 1.50
            String               | true                    | true
            String               | { "a" : [1, " "] }      | {"a":[1," "]}
            FixedString(3)       | "é"                     | é
            Nullable(String)     | null                    | null
            LowCardinality(Nullable(String)) | ""          | ``
            Enum8('a' = -1, '1' = 2, 'c' = 1) | "a"        | a
            Enum8('a' = -1, '1' = 2, 'c' = 1) | "1"        | 1
            Enum8('a' = -1, '1' = 2, 'c' = 1) | 1          | c
            Enum8('a' = -1, '1' = 2, 'c' = 1) | "-1"       | a
            Enum8('a' = -1, '1' = 2, 'c' = 1) | null       | a
            UUID                 | "0123456789ABCDEF0123456789abcdef" | 01234567-89ab-cdef-0123-456789abcdef
            IPv4                 | "10.0.0.1"              | /10.0.0.1
            IPv6                 | "::1"                   | /0:0:0:0:0:0:0:1
            Date                 | "2024/3/9"              | 2024-03-09
            Date                 | "2149-06-06T00:00:00+09:00" | 2149-06-06
            Date                 | 1740787200              | 2025-03-01
            Date32               | "1900-01-01"            | 1900-01-01
            DateTime             | "2025-03-01 10:00"      | 2025-03-01T01:00:00Z
            DateTime('UTC')      | "2025-03-01"            | 2025-03-01T00:00:00Z
            DateTime             | "20250301T100000Z"      | 2025-03-01T10:00:00Z
            DateTime             | "2025-03-01 10:00:00.999 UTC" | 2025-03-01T10:00:00Z
            DateTime             | "2025-03-01T10:00-0130" | 2025-03-01T11:30:00Z
            DateTime             | 0                       | 1970-01-01T00:00:00Z
            DateTime('Europe/Malta') | "2025-10-26 02:30:00" | 2025-10-26T00:30:00Z
            DateTime64(6)        | "2025-03-01T10:00:00.123456Z" | 2025-03-01T10:00:00.123456Z
            DateTime64(3)        | "1969-12-31T23:59:59.9999Z" | 1969-12-31T23:59:59.999Z
            DateTime64(9)        | "1740823200"            | 2025-03-01T10:00:00Z
            DateTime64(9)        | 1740823200.25           | 2025-03-01T10:00:00.250Z
            DateTime64(9)        | 1740823200123           | 2025-03-01T10:00:00.123Z
            DateTime64(9)        | 1740823200123456        | 2025-03-01T10:00:00.123456Z
            DateTime64(9)        | 1740823200123456789     | 2025-03-01T10:00:00.123456789Z
            Array(Int8)          | [1, null, "3"]          | [1, 0, 3]
            Array(Nullable(Int8)) | [1, null]              | [1, null]
            Map(Int8, Array(Bool)) | {"1": [true], "2": null} | {1=[true], 2=[]}
            Tuple(Int8, String)  | [1, "a"]                | [1, a]
            Tuple(bet_id Int8, n Int8) | {"betId": 1, "x": 2} | [1, 0]
            Tuple(a Int8, b Nullable(Int8)) | [null, null] | [0, null]
            Nested(a Int8, b Int8) | [{"b": 2}, [3, 4]]    | [[0, 2], [3, 4]]
            BFloat16             | 1.007                   | 1.0
            IntervalDay          | "-3"                    | -3
            Time                 | "-999:59:59.9"          | PT-999H-59M-59S
            Time64(3)            | "1:02:03.0456789012"    | PT1H2M3.045S
            Time                 | 0                       | PT0S
            Tuple()              | [ ]                     | []
            Polygon              | [[[1, 2]]]              | [[[1.0, 2.0]]]
            Variant(Date, String)  | "2025/3/1"            | 2025/3/1
            Variant(Date, Int8)    | "2025/3/1"            | 2025-03-01
            Variant(Float32, Int64) | 16777217             | 16777217
            Variant(Float32, Float64) | 0.123456789012     | 0.123456789012
            Variant(Int8, String)  | 300                   | 300
            Variant(Array(Int8), String) | [1, [2], 3]     | [1,[2],3]
            Variant(Array(String), String) | [1, 2]        | [1, 2]
            Variant(Array(Float32), Array(Int64)) | [16777217] | [16777217]
            Variant(Tuple(a Int8), Tuple(b Int8, c Int8)) | {"b": 1} | [1, 0]
            Dynamic              | null                    | null
            Dynamic              | 0.10000000000000001     | 0.10000000000000001
            Dynamic              | [1, "a", {"b": {"c": NaN}}] | [1, a, {b.c=NaN}]
            JSON                 | null                    | {}
            JSON                 | {"b": {"c": 1, "d": null, "e": {}}, "a": "2025/3/1"} | {a=2025/3/1, b.c=1}
            JSON(a.b Date, c Int8, SKIP d) | {"a": {"b": "2025/3/1"}, "c": null, "d": {"e": 1}} | {a.b=2025-03-01, c=0}
            """)
    void takes(String type, String json, String stored) {
        var rows = new TestRows("v " + type);
        assertThat(rows.addValue(json)).isEqualTo(stored);
        assertThat(rows.addValue(json)).as("once it is remembered").isEqualTo(stored);
    }

    @Test
    void aTimeOfDayFollowsItsRule() {
        var rule = new ColumnRule(null, "h.mm a", Unit.MILLISECONDS);
        var rows = new TestRows("v Time64(3)", Decoding.json(Map.of("v", rule), false));
        assertThat(rows.addValue("\"1.30 pm\"")).isEqualTo("PT13H30M");
        assertThat(rows.addValue("-1500.9")).isEqualTo("PT-1.5S");
        assertThat(rows.addValue("1e17")).contains("out of range for Time64(3)");
        assertThat(rows.addValue("\"13:30\"")).contains("does not match");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Int8                 | 128                     | out of range for Int8
            UInt8                | -1                      | out of range for UInt8
            Int64                | 9223372036854775808     | out of range for Int64
            UInt64               | 18446744073709551616    | out of range for UInt64
            Int128               | 170141183460469231731687303715884105728 | out of range for Int128
            Int256               | 1e9999999               | out of range for Int256
            Int32                | 1.5                     | has a fraction
            Int32                | 1e-9999999              | has a fraction
            Int32                | ""                      | not a number
            Int32                | " 1"                    | not a number
            Int32                | "1,000"                 | not a number
            Int32                | "0x10"                  | not a number
            Int32                | NaN                     | not a number
            Int32                | [1]                     | not a number
            Nullable(Int32)      | "null"                  | not a number
            Decimal(3, 1)        | 12345.6                 | out of range
            Decimal(3, 1)        | 100                     | out of range
            Decimal(3, 1)        | 1.25                    | decimal places
            Decimal(3, 1)        | true                    | not a number
            Float32              | 1e39                    | out of range
            Float32              | 1e-46                   | out of range
            Float64              | 1e309                   | out of range
            Float64              | "1d"                    | not a number
            Bool                 | 2                       | expected true, false, 1 or 0
            Bool                 | "yes"                   | expected true, false, 1 or 0
            FixedString(3)       | "éé"                    | 4 bytes are too many
            LowCardinality(FixedString(1)) | "ab"          | 2 bytes are too many
            Enum8('a' = 1)       | "A"                     | not a value of Enum8
            Enum8('a' = 1)       | 257                     | not a value of Enum8
            UUID                 | "1-2-3-4-5"             | not a UUID
            IPv4                 | "1.2.3.256"             | not an address
            IPv6                 | "1::2::3"               | not an address
            Date                 | "2025-02-29"            | not a valid date
            Date                 | "03/04/2025"            | set the column's format
            Date                 | "2025-03-01 00:00:01"   | has a time of day
            Date                 | "1969-12-31"            | out of range for Date
            Date                 | "2149-06-07"            | out of range for Date
            Date                 | 20250301                | set the column's unit or format
            Date32               | "0000-00-00"            | not a valid date
            DateTime             | "1900-01-01 00:00:00"   | out of range for DateTime
            DateTime             | "2106-02-07T06:28:16Z"  | out of range for DateTime
            DateTime             | "2025-03-01 24:00:00"   | not a valid date
            DateTime             | "2025-03-01 23:59:60"   | not a valid date
            DateTime             | "2025-03-01 10:00 CET"  | not a valid date
            DateTime             | 86400                   | set the column's unit
            DateTime             | -1                      | set the column's unit
            DateTime             | 1e30                    | out of range
            DateTime('Europe/Malta') | "2025-03-30 02:30:00" | the clocks of Europe/Malta skip this time
            DateTime64(9)        | "2263-01-01"            | out of range
            Array(Int8)          | 1                       | expected an array
            Array(Int8)          | "[1]"                   | expected an array
            Map(String, Int8)    | []                      | expected an object
            Tuple(Int8, Int8)    | [1]                     | expected 2 elements
            Tuple(Int8, Int8)    | [1,2,3]                 | expected 2 elements
            Tuple(Int8, Int8)    | {"1":1}                 | expected an array
            BFloat16             | 1e-42                   | out of range for BFloat16
            IntervalDay          | 1.5                     | has a fraction
            Time                 | "1000:00:00"            | not a time
            Time                 | "10:00:00Z"             | not a time
            Time                 | 5                       | needs the column's unit
            Tuple()              | [1]                     | expected []
            Variant(Int8, Date)  | 300                     | fits no member
            Variant(Int8, Tuple(a Int8)) | {"a":1,"b":2}   | fits no member
            Dynamic              | 1e400                   | out of range
            Dynamic              | {"a":1,"a":2}           | a key twice
            JSON                 | [1]                     | expected an object
            JSON                 | "{}"                    | expected an object
            JSON                 | {"a.b":1,"a":{"b":2}}   | two values for the path a.b
            JSON                 | {"a":1e-400}            | path a: 1E-400 has more than
            """)
    void refusesWithColumnValueAndCause(String type, String json, String cause) {
        assertThat(new TestRows("v " + type).addValue(json))
                .startsWith("refused: column v, value " + json + ": ")
                .contains(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Array(Array(Int8))      | [[1], [2, "x"]]    | column v, value "x": not a number
            Map(Int8, Int8)         | {"1": 1, "x": 2}   | column v, value "x": not a number
            Map(Int8, Int8)         | {"1": 300}         | column v, value 300: 300 is out of range
            Array(Tuple(a Int8))    | [{"a": 1.5}]       | column v.a, value 1.5: 1.5 has a fraction
            Tuple(Int8, Array(Bool)) | [1, [7]]          | column v.2, value 7: expected true
            """)
    void namesTheElementThatDoesNotFit(String type, String json, String reason) {
        var rows = new TestRows("v " + type, Decoding.json(Map.of("v", ColumnRule.DEFAULT.withPath("field")), false));
        assertThat(rows.add("{\"field\":" + json + "}")).startsWith("refused: " + reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Date          | dd/MM/yyyy        |              | "03/04/2025"          | 2025-04-03
            Date          | yyyyMMdd          |              | 20250301              | 2025-03-01
            Date          | dd/MM/yyyy        |              | "31/04/2025"          | does not match the column's format
            Date          | dd/MM/yyyy        |              | "2025-04-03"          | does not match the column's format
            Date          | dd/MM             |              | "03/04"               | does not match the column's format
            DateTime      | d MMM yy h:mm a   |              | "1 mar 25 9:30 pm"    | 2025-03-01T12:30:00Z
            DateTime      | dd.MM.yyyy HH     |              | "01.03.2025 10"       | 2025-03-01T01:00:00Z
            DateTime      | dd.MM.yyyy hh:mm  |              | "01.03.2025 10:00"    | does not fix the time of day
            DateTime      | d.M.yyyy H:mm XXX |              | "1.3.2025 9:00 -02:00" | 2025-03-01T11:00:00Z
            DateTime      | d.M.yyyy H:mm VV  |              | "1.7.2025 9:00 Europe/Malta" | 2025-07-01T07:00:00Z
            DateTime      | d.M.yyyy H:mm z   |              | "1.7.2025 9:00 GMT"   | 2025-07-01T09:00:00Z
            DateTime      | d.M.yyyy H:mm z   |              | "1.7.2025 9:00 CET"   | can mean more than one offset
            DateTime      | d.M.yyyy H:mm z   |              | "1.7.2025 9:00 CST"   | can mean more than one offset
            Date32        |                   | DAYS         | -1                    | 1969-12-31
            Date          |                   | DAYS         | 1.5                   | has a time of day
            DateTime      |                   | SECONDS      | 86400                 | 1970-01-02T00:00:00Z
            DateTime      |                   | SECONDS      | 1740823200123         | out of range
            DateTime      |                   | SECONDS      | 9223372036854775807   | out of range
            DateTime      |                   | SECONDS      | "2025-03-01T10:00Z"   | 2025-03-01T10:00:00Z
            DateTime64(3) |                   | MILLISECONDS | -1                    | 1969-12-31T23:59:59.999Z
            DateTime64(9) |                   | MICROSECONDS | -0.5                  | 1969-12-31T23:59:59.999999500Z
            Array(Date)   | dd/MM/yyyy        | DAYS         | ["03/04/2025", 1]     | [2025-04-03, 1970-01-02]
            """)
    void followsAFormatOrUnit(String type, String format, Unit unit, String json, String outcome) {
        var rule = new ColumnRule(null, format, unit);
        assertThat(new TestRows("v " + type, Decoding.json(Map.of("v", rule), false)).addValue(json))
                .contains(outcome);
    }

    @Test
    void refusesAFormatThatIsNone() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ColumnRule.DEFAULT.withFormat("bbb"))
                .withMessageContaining("'bbb' is not a date format");
    }

    @Test
    void shortensALongValue() {
        assertThat(new TestRows("v Int8").addValue("9".repeat(1_000_000)))
                .startsWith("refused: column v, value 999")
                .hasSizeLessThan(200);
    }

    @Test
    void aDictionaryKeepsEveryValueBeyondWhatItRemembersAndAcrossBatches() {
        var rows = new TestRows("v LowCardinality(String)");
        for (int i = 0; i < 100_000; i++) {
            if (i == 90_000) rows.rows.truncate(0);
            String value = i % 1000 == 0 ? "x".repeat(2000) + i : "value " + i % 40_000;
            assertThat(rows.addValue('"' + value + '"')).isEqualTo(value);
        }
    }
}
