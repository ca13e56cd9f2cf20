package dev.sluice.pipeline.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server computes defaults row by row, in batches where only some rows give the column. */
@ExtendWith(ClickHouseExtension.class)
class ServerDefaultsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            s String, v UInt64 DEFAULT length(s)                  | "s":"abc" ; "s":"abc","v":0 ; "s":"ab","v":null
            v Int8 DEFAULT w + 1, w Int8 DEFAULT id * 2           | "x":0 ; "w":5 ; "v":1
            m Int8 MATERIALIZED id + 1, a Int8 ALIAS m * 2, v Int8 DEFAULT m | "x":0 ; "v":1
            v Nullable(Int8) DEFAULT 7                            | "x":0 ; "v":null ; "v":1
            w Nullable(Int8), v Int8 DEFAULT ifNull(w, 3)         | "x":0 ; "w":1 ; "v":2
            v UInt8 DEFAULT 250 + id * 10                         | "x":0 ; "x":0 ; "v":2
            v LowCardinality(Int32) DEFAULT 7, w LowCardinality(Date) | "x":0 ; "v":1,"w":"2025-03-01"
            v SimpleAggregateFunction(sum, Int64) DEFAULT 7       | "x":0 ; "v":1
            v DateTime('Asia/Tokyo') DEFAULT '2025-03-01 10:00:00', h UInt8 DEFAULT toHour(v) | "x":0 ; "v":"2025-03-01T00:00:00Z" ; "h":1
            e Enum8('a' = 1, 'b' = 2) DEFAULT 'b', v String DEFAULT toString(e) | "x":0 ; "e":"a" ; "v":"c"
            e Bool DEFAULT true, v String DEFAULT toString(e)     | "x":0 ; "e":false ; "v":"c"
            x Array(Int8), v Array(Int8) DEFAULT arrayMap(x -> x + 1, x) | "x":[1] ; "v":[5]
            `a b` String DEFAULT 'it''s {p:Int8} ?', `from` String DEFAULT `a b` | "x":0 ; "a b":"c" ; "from":"d"
            v FixedString(300) DEFAULT 'a'                        | "x":0 ; "v":"b"
            v Int8 DEFAULT length(n.a), n Nested(a Int8), m Int8 MATERIALIZED n.a[1] | "n.a":[1] ; "v":5
            n Nested(a Int8, b String)                            | "n.a":[1],"n.b":["x"] ; "x":0
            `n.a` Array(Int8), `n.b` Array(Int8) DEFAULT arrayMap(x -> -x, n.a) | "n.a":[1,2] ; "n.a":[1],"n.b":[5] ; "x":0
            """)
    void areTheSameAsWithJsonEachRow(String columns, String rows, TestDatabase database) throws InterruptedException {
        try (var twins = new Twins(database, columns)) {
            twins.loadOurs(lines(rows), 100);
            twins.loadTheirs(lines(rows), Map.of());
            assertThat(twins.deadLetterReasons()).isEmpty();
            assertThat(twins.rows("ours", "*")).hasSameSizeAs(lines(rows)).isEqualTo(twins.rows("theirs", "*"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            s String, v Int8 DEFAULT toInt8(s)        | v | "s":"1" ; "s":"x","v":2 | (1) (2) | 0
            s String, v Int8 DEFAULT toInt8(s)        | v | "s":"1" ; "s":"x" ; "v":3 | (1) (3) | 1
            s Nullable(Int8), v Int8 DEFAULT s        | v | "s":1 ; "v":2           | (1) (2) | 0
            t Tuple(a Int8, b Int8) DEFAULT (1, 2), v Int8 DEFAULT t.b | v | "x":0 ; "t":{"b":5} ; "v":1 | (2) (5) (1) | 0
            a Array(Int8), v Int8 DEFAULT a.size0     | v | "a":[5,6] ; "v":1       | (2) (1) | 0
            n Nested(a Int8, b Int8)                  | n.b | "n.a":[1,2] ; "n":[{"b":3}] ; "n":{"b":[4]} | ([0,0]) ([3]) ([4]) | 0
            v Variant(Int8, UInt8, String) DEFAULT 'd' | v | "v":"007" ; "v":200 ; "x":0 ; "v":null | ('007') (200) ('d') ('d') | 0
            j JSON, d Dynamic, g Geometry, v Int8 DEFAULT toInt8(j.a.:String) | v | "j":{"a":"1"},"d":[1] ; "j":{"a":"x"} ; "v":3,"g":[1,2] | (1) (3) | 1
            e String EPHEMERAL, v UInt8 DEFAULT length(e) | v | "e":"abc" ; "x":0 ; "v":9 | (3) (0) (9) | 0
            `n.a` Array(Int8), `n.b` Array(Int8) DEFAULT [7] | n.b | "n.a":[1] ; "n.a":[1,2] ; "x":0 | ([7]) | 2
            `n.a` Array(Int8), `n.b` Array(Int8) DEFAULT [7] | n.b | "n.a":[1] ; "n.a":[1,2] ; "n.b":[3,4] | ([7]) ([3,4]) | 1
            `n.a` Array(Int8) DEFAULT n.b, `n.b` Array(Int8) DEFAULT [7] | n.a | "x":0 ; "n.a":[1,2] ; "n.b":[3,4] | ([7]) ([3,4]) | 1
            `n.a` Array(Int8), `n.b` Array(Int8) MATERIALIZED [7] | n.b | "n.a":[1] ; "n.a":[] | ([7]) | 1
            """)
    void failOnlyTheRowsThatNeedThem(
            String columns, String shown, String rows, String stored, int deadLetters, TestDatabase database)
            throws InterruptedException {
        try (var twins = new Twins(database, columns)) {
            twins.loadOurs(lines(rows), 100);
            assertThat(String.join(" ", twins.rows("ours", shown))).isEqualTo(stored);
            assertThat(twins.deadLetterReasons()).hasSize(deadLetters).noneMatch(reason -> reason.contains("unsure"));
        }
    }

    @Test
    void aRandomDefaultIsComputedOnceForEachRow(TestDatabase database) throws InterruptedException {
        try (var twins = new Twins(database, "u UUID DEFAULT generateUUIDv4(), v String DEFAULT toString(u)")) {
            twins.loadOurs(lines("\"x\":0 ; \"x\":0 ; \"u\":\"" + "1".repeat(32) + "\" ; \"v\":\"\""), 100);
            assertThat(twins.rows("ours", "u")).doesNotHaveDuplicates();
            assertThat(twins.rows("ours", "v = toString(u)")).containsExactly("(1)", "(1)", "(1)", "(0)");
        }
    }

    private static List<String> lines(String rows) {
        List<String> lines = new ArrayList<>();
        for (String members : rows.split(" ; ", -1)) lines.add("{\"id\":" + lines.size() + "," + members + "}");
        return lines;
    }
}
