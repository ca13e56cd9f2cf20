package dev.sluice.pipeline.decode;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ServerException;
import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds a pipeline against the server's own reading of the same lines. */
@ExtendWith(ClickHouseExtension.class)
class JsonEachRowTest {
    private static final int ROWS = 200;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void validValuesOfEveryTypeAreStoredAlike(int seed, TestDatabase database) throws InterruptedException {
        var random = new Random(seed);
        var maker = new RandomType.Maker(random);
        List<RandomType> types = new ArrayList<>(maker.scalars());
        types.addAll(maker.composites());
        Stream.generate(() -> maker.any(3)).limit(20).forEach(types::add);
        String columns = IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + " " + types.get(i).name()
                        + (random.nextBoolean()
                                ? ""
                                : " DEFAULT " + types.get(i).sample()))
                .collect(joining(", "));
        List<String> lines = IntStream.range(0, ROWS)
                .mapToObj(id -> maker.object(types, "\"id\":" + id))
                .toList();

        try (var twins = new Twins(database, columns)) {
            twins.loadTheirs(lines, Map.of());
            // The last batch has one row, so it needs no masks.
            twins.loadOurs(lines, ROWS - 1);
            assertThat(twins.deadLetterReasons()).isEmpty();
            String each = IntStream.range(0, types.size())
                    .mapToObj(i -> "toString(tuple(c" + i + "))")
                    .collect(joining(", ", "SELECT arrayJoin([", "]) FROM "));
            List<String> ours = twins.db.query(each + "ours ORDER BY id").list(String.class);
            List<String> theirs = twins.db.query(each + "theirs ORDER BY id").list(String.class);
            assertThat(ours).hasSize(ROWS * types.size()).hasSameSizeAs(theirs);
            for (int row = 0; row < ROWS; row++) {
                int first = row * types.size();
                assertThat(ours.subList(first, first + types.size()))
                        .as("%s", lines.get(row))
                        .containsExactlyElementsOf(theirs.subList(first, first + types.size()));
            }
        }
    }

    static IntStream manySeeds() {
        return IntStream.range(100, 140);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("manySeeds")
    void andSoForManySeeds(int seed, TestDatabase database) throws InterruptedException {
        validValuesOfEveryTypeAreStoredAlike(seed, database);
    }

    /** The table of differences in docs/json.md. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            UInt8             | "v":256                        | (0)     | refused
            Int32             | "v":""                         | (0)     | refused
            Int32             | "v":1e3                        | refused | (1000)
            Int32             | "v":2.0                        | refused | (2)
            Int32             | "v":007                        | (7)     | refused
            Decimal(3, 1)     | "v":1.25                       | (1.2)   | refused
            Float32           | "v":1e39                       | (inf)   | refused
            Float32           | "v":1e-50                      | (0)     | refused
            Float64           | "v":true                       | (1)     | refused
            Bool              | "v":"true"                     | refused | (true)
            String            | "v":{"a": 1}                   | ('{"a": 1}') | ('{"a":1}')
            String            | "v":"\\x41"                    | ('x41') | refused
            String            | "v":"\\ude00"                  | ('�') | refused
            Date              | "v":"2025-02-30"               | ('2025-03-02') | refused
            Date              | "v":"1969-12-31"               | ('1970-01-01') | refused
            Date              | "v":"2025-03-01 00:00:00"      | refused | ('2025-03-01')
            Date              | "v":20000                      | ('2024-10-04') | refused
            Date              | "v":"20250301"                 | ('2025-03-01') | refused
            DateTime('UTC')   | "v":"03/04/2025"               | ('2025-04-03 00:00:00') | refused
            DateTime('UTC')   | "v":"1900-01-01 00:00:00"      | ('1970-01-01 00:00:00') | refused
            DateTime('UTC')   | "v":86400                      | ('1970-01-02 00:00:00') | refused
            DateTime('UTC')   | "v":1740823200123              | ('2106-02-07 06:28:15') | ('2025-03-01 10:00:00')
            DateTime64(3, 'UTC') | "v":1740823200              | ('1970-01-21 03:33:43.200') | ('2025-03-01 10:00:00.000')
            DateTime('Europe/Malta') | "v":"2025-03-30 02:30:00" | ('2025-03-30 01:30:00') | refused
            Enum8('a' = -1, 'b' = 0) | "v":null                | ('b')   | ('a')
            Array(Enum8('a' = -1, 'b' = 0)) | "v":[null]       | (['b'])   | (['a'])
            Tuple(e Enum8('a' = -1, 'b' = 0)) | "v":{}         | (('b'))   | (('a'))
            Tuple(a Int8)     | "v":{"\\u0061":1}              | ((0))   | ((1))
            Tuple(a Int8)     | "v":[1]                        | refused | ((1))
            Nested(a Int8)    | "v":{"a":[1]}                  | ([])    | ([1])
            Nested(a Int8)    | "v":[{"a":1}]                  | ([])    | ([1])
            Nested(a Int8, b Int8) | "v.a":[1]                 | refused | ([1],[0])
            Int8 DEFAULT intDiv(1, 1 - id) | "id":1,"v":5}{"id":0 | refused | (1) (5)
            Time              | "v":"10:00"                    | ('00:10:00') | ('10:00:00')
            Time              | "v":"10:61:00"                 | ('11:01:00') | refused
            Time              | "v":5                          | ('00:00:05') | refused
            Time              | "v":"10:00:00.5"               | refused | ('10:00:00')
            BFloat16          | "v":1e-42                      | (0)     | refused
            Variant(Int8, String) | "v":"007"                  | (7)     | ('007')
            Variant(Bool, Int8)   | "v":1                      | (true)  | (1)
            Dynamic           | "v":{"a":1}                    | ((1))   | ('{"a":1}')
            Dynamic           | "v":[true,1]                   | ([1,1]) | ([true,1])
            JSON              | "v":{"a":"2020/01/02"}         | ('{"a":"2020-01-02"}') | ('{"a":"2020\\\\/01\\\\/02"}')
            JSON              | "v":{"a":0.12345678901234567891} | ('{"a":0.12345678901234568}') | ('{"a":0.12345678901234567891}')
            JSON              | "v":{"a":100000000000000000001} | refused | ('{"a":100000000000000000001}')
            JSON              | "v":{"a":[[1],null]}           | ('{"a":[[1],[]]}') | ('{"a":[[1],null]}')
            Int8              | "v_":1                         | (0)     | (1)
            Int8              | "other":1                      | (0)     | refused
            """)
    void differsOnPurpose(String type, String members, String theirs, String ours, TestDatabase database)
            throws InterruptedException {
        List<String> line = List.of("{" + members + "}");
        try (var twins = new Twins(database, "v " + type)) {
            twins.loadOurs(line, 1);
            String server;
            try {
                twins.loadTheirs(line, Map.of());
                server = String.join(" ", twins.rows("theirs", "* EXCEPT id"));
            } catch (ServerException e) {
                server = "refused";
            }
            String sluice = twins.deadLetterReasons().isEmpty()
                    ? String.join(" ", twins.rows("ours", "* EXCEPT id"))
                    : "refused";
            assertThat(List.of(server, sluice)).as("%s %s", type, members).isEqualTo(List.of(theirs, ours));
        }
    }
}
