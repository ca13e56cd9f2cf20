package dev.sluice.pipeline.decode;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.json.RandomJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where the message chooses the types, no message may make the server refuse the batch, or a later merge or query. */
@ExtendWith(ClickHouseExtension.class)
class UntypedValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            JSON                      | ``
            JSON(max_dynamic_paths=0) | ``
            JSON(max_dynamic_paths=9) | DEFAULT '{}'
            Dynamic                   | ``
            Dynamic(max_types=0)      | DEFAULT 1
            """)
    void whatTheDecoderTakesTheServerKeeps(String type, String orElse, TestDatabase database)
            throws InterruptedException {
        List<String> values = new ArrayList<>(List.of(
                "{\"\":{\"\":1},\".\":2,\"a/b\\u0000\":3,\"%\":4}",
                "{\"a\":1,\"a\":{\"b\":2},\"a.size0\":3,\"a.null\":4,\"a.:`Int64`\":5}",
                "{\"" + "k".repeat(990) + "\":1}",
                "{\"" + "k".repeat(1001) + "\":1}",
                "[NaN,-Infinity,1e400]",
                "[[NaN,-Infinity," + "9".repeat(76) + ",0." + "1".repeat(76) + ",{\"a\":[1" + "0".repeat(30) + "]}]]",
                "{\"a\":1,\"a\":2}"));
        for (int depth : new int[] {15, 29, 30, 31, 60, 61, 62, 63, 90}) {
            values.add("[".repeat(depth) + "1" + "]".repeat(depth));
            values.add("[1,".repeat(depth) + "1" + "]".repeat(depth));
            values.add("[{\"a\":".repeat(depth) + "1" + "}]".repeat(depth));
        }
        var json = new RandomJson(new Random(1));
        for (int i = 0; i < 100; i++) values.add(json.value(4));
        List<String> lines = IntStream.range(0, values.size())
                .mapToObj(id -> "{\"id\":" + id + ",\"v\":{\"p" + id % 40 + "\":" + values.get(id) + "}}")
                .toList();
        var alone = new TestRows("id UInt32; v " + type);
        List<String> expected = lines.stream()
                .map(alone::add)
                .filter(outcome -> !outcome.startsWith("refused: "))
                .toList();

        try (var twins = new Twins(database, "v " + type + " " + orElse)) {
            // A row that takes the default sends its whole batch through the server's expressions.
            twins.loadOurs(
                    Stream.concat(Stream.of("{\"id\":999}"), lines.stream()).toList(), 50);
            twins.db.execute("OPTIMIZE TABLE ours FINAL");
            assertThat(twins.deadLetterReasons())
                    .hasSize(lines.size() - expected.size())
                    .hasSizeBetween(3, 60);
            assertThat(twins.db
                            .query("SELECT id, v FROM ours WHERE id < 999 ORDER BY id")
                            .list(Stored.class))
                    .map(stored -> stored.id + "; " + stored.v)
                    .isEqualTo(expected);
            assertThat(twins.rows("ours", "v")).hasSize(expected.size() + 1);
        }
    }

    @Test
    void aSmallMessageCannotTakeMuchMemoryThroughLongPaths() {
        String members =
                IntStream.range(0, 90_000).mapToObj(i -> "\"" + i + "\":1").collect(joining(",", "{", "}"));
        String object = "{\"" + "k".repeat(990) + "\":" + members + "}";
        assertThat(new TestRows("v JSON").addValue(object)).contains("over 64 MiB");
        assertThat(new TestRows("v Dynamic").addValue(object)).contains("over 64 MiB");
    }

    record Stored(long id, Object v) {}
}
