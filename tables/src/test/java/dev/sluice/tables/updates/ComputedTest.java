package dev.sluice.tables.updates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.tables.ServerFixture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComputedTest extends ServerFixture {
    /** A type; a value that fits, and its text; and a value that does not fit, in one row at least. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Date                    | toDate32('2100-01-01')        | 2100-01-01 | toDate32('2200-01-01')
            Date                    | toDateTime('2026-01-02', 'Asia/Tokyo') | 2026-01-02 | toDateTime('2026-01-02 00:00:01')
            Date                    | '2026-01-02'                  | 2026-01-02 | '2200-01-01'
            DateTime('UTC')         | toDateTime64(60, 3)           | 1970-01-01 00:01:00 | toDateTime64('1960-01-01 00:00:00', 3)
            DateTime('UTC')         | 60                            | 1970-01-01 00:01:00 | toInt32(-1)
            DateTime('Asia/Tokyo')  | toDate('2026-01-02')          | 2026-01-02 00:00:00 | toDate('2140-01-01')
            DateTime64(1, 'UTC')    | toDateTime64('2026-01-02 00:00:00.5', 3, 'UTC') | 2026-01-02 00:00:00.5 | toDateTime64('2026-01-02 00:00:00.789', 3)
            Nullable(DateTime)      | NULL                          | NULL       | 'soon'
            Nullable(DateTime64(3)) | '2026-01-02T03:04:05'         | 2026-01-02 03:04:05.000 | '2026-01-02 03:04:05.6789'
            Decimal(5, 2)           | '1.20'                        | 1.2        | '1.239'
            Decimal(5, 2)           | id + 0.25                     | 1.25       | id * 1000
            UInt8                   | toNullable(255)               | 255        | toInt8(-1)
            Int64                   | '-5'                          | -5         | NULL
            Bool                    | 1                             | true       | 2
            Float32                 | 0.5                           | 0.5        | 16777217
            Enum8('a' = 1, 'b' = 2) | 'b'                           | b          | 5
            Enum8('a' = 1, 'b' = 2) | 2                             | b          | 257
            FixedString(3)          | 'abc'                         | abc        | concat('abc', toString(id))
            LowCardinality(Nullable(String)) | id                   | 1          | throwIf(id = 2)
            Array(Array(Nullable(UInt8))) | [[1, NULL], []]         | [[1,NULL],[]] | [[1], [id * 128]]
            Array(Date)             | []                            | []         | [toDate32('2200-01-01')]
            Map(LowCardinality(String), Decimal(9, 1)) | map('a', 1) | {'a':1}   | map('a', toDecimal32('1.25', 2))
            Map(UInt8, String)      | map(toInt64(1), 'a')          | {1:'a'}    | map(256, 'a')
            Tuple(a Int8, `b c` Array(Date)) | (1, ['2026-01-02'])  | (1,['2026-01-02']) | (1, ['2200-01-01'])
            """)
    void storesAValueExactlyOrWritesNothing(String type, String fits, String stored, String doesNot) {
        run(
                "CREATE TABLE t (id UInt64, x " + type + ", v UInt64) ENGINE = ReplacingMergeTree(v) ORDER BY id",
                "INSERT INTO t (id) VALUES (1), (2)");
        var table = VersionedTable.of(db, "t");
        table.update("id = 1").compute("x", fits).apply();
        assertThat(db.query("SELECT ifNull(toString(x), 'NULL') FROM t WHERE v = 1")
                        .one(String.class))
                .isEqualTo(stored);

        Update refused = table.update("1").compute("x", doesNot);
        assertThatThrownBy(refused::apply)
                .hasMessageMatching("x(:| cannot hold) .{1,200}")
                .hasMessageNotContainingAny("sluice_", "SELECT", "equals");
        assertThat(refused.versionInDoubt()).isEmpty();
        assertThat(db.query("SELECT max(v) FROM t").one(Long.class)).isOne();
    }
}
