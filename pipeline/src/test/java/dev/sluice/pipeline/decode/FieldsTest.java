package dev.sluice.pipeline.decode;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.source.RefusedException;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the fields of a message find their columns. */
class FieldsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a Int8; b Int8 DEFAULT           | {"a":1}                     | 1; DEFAULT
            a Int8; b Int8 DEFAULT           | {"b":null}                  | 0; DEFAULT
            a Int8; b Int8 DEFAULT           | {"b":0,"a":null}            | 0; 0
            a Int8; b Nullable(Int8) DEFAULT | {"a":1}                     | 1; DEFAULT
            a Int8; b Nullable(Int8) DEFAULT | {"b":null}                  | 0; null
            a Int8                           | {"\\u0061" : 1}             | 1
            a Int8                           | {"a":1}{"a":2}, {"a":3},    | 1 / 2 / 3
            a Int8                           | [{"a":1}, {"a":2}]          | 1 / 2
            bet_id Int8; amount Int8         | {"betId":1,"AMOUNT":5}      | 1; 5
            bet_id Int8; betid Int8          | {"betid":1,"BetId":2}       | 0; 1
            id Int8                          | {"_id":1}                   | 1
            id Int8                          | {"_id":"5f3a","id":1}       | 1
            id Int8                          | {"id":1,"_id":2}            | 1
            id Int8                          | {"_id":2,"id":null}         | 0
            t Tuple(id Int8)                 | {"t":{"_id":{},"id":1}}     | [1]
            p.a Int8; p.b Int8               | {"p":{"a":1},"p.b":2}       | 1; 2
            p.a Int8; p.b Int8               | {"_p":{"a":1},"p":{"b":2}}  | 0; 2
            p String; p.a Int8               | {"p":"x","p.a":2}           | x; 2
            p String; p.a Int8               | {"p":{"a":2}}               | {"a":2}; 2
            n.a Array(Int8); n.b Array(Int8) | {"n.a":[1,2],"n.b":[3,4]}   | [1, 2]; [3, 4]
            n.a Array(Int8); n.b Array(Int8) | {"n":{"a":[1,2],"b":[3,4]}} | [1, 2]; [3, 4]
            n.a Array(Int8); n.b Array(Int8) | {"n":[{"a":1,"b":3},{"a":2}]} | [1, 2]; [3, 0]
            n.a Array(Int8); n.b Array(Int8) | {"n":[]}                    | []; []
            n.a Array(Int8); n.b Array(Int8) | {"n.b":[3,4]}               | [0, 0]; [3, 4]
            n.a Array(Int8); n.b Array(Int8) | {"n.a":null,"n.b":[3,4]}    | [0, 0]; [3, 4]
            n.a Array(Int8); n.b Array(Int8) DEFAULT | {"n.a":[1]}         | [1]; DEFAULT
            n.a Array(Int8); n.b Array(Int8) DEFAULT | {"n.a":[1],"n.b":null} | [1]; DEFAULT
            """)
    void fills(String columns, String message, String row) {
        var rows = new TestRows(columns);
        assertThat(rows.add(message)).isEqualTo(row);
        assertThat(rows.add(message)).as("once its order is known").isEqualTo(row);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a Int8                           | {}                          | no field of the message matches a column of db.t
            a Int8                           | {"b":1}                     | no field of the message matches
            a Int8                           | {"a":1,"a":1}               | two values for a
            a Int8                           | {"a":null,"a":1}            | two values for a
            bet_id Int8                      | {"betId":1,"BetID":2}       | two values for bet_id
            id Int8                          | {"_id":1,"id":"x"}          | column id, value "x"
            p.a Int8                         | {"p":{"a":1},"p.a":2}       | two values for p.a
            p.a Int8                         | {"p":5}                     | the field p should be an object, but is 5
            a Int8                           | ``                          | the message is empty
            a Int8                           | [1]                         | expected an object at byte 2
            a Int8                           | {"a":1} x                   | expected an object at byte 9
            a Int8                           | [{"a":1}] x                 | expected the end of the message
            a Int8                           | {"a":1,"other":[1,]}        | not valid JSON
            a Int8                           | {"a":nul}                   | not valid JSON
            a Int8                           | {"a":1}{"a":300}            | column a, value 300
            n.a Array(Int8); n.b Array(Int8) | {"n.a":[1],"n.b":[]}        | n.a and n.b of one Nested column differ in length
            n.a Array(Int8); n.b Array(Int8) | {"n":[{"a":1}],"n.b":[2]}   | two values for n.b
            n.a Array(Int8); n.b Array(Int8) | {"n":[{"b":300}]}           | column n.b, value 300
            n.a Array(Int8); n.b Array(Int8) | {"n":[5]}                   | column n, value 5
            """)
    void refuses(String columns, String message, String reason) {
        assertThat(new TestRows(columns).add(message)).startsWith("refused: ").contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p.q.id | {"p":{"q":{"id":1}},"b":2} | 1; 2
            p.q.id | {"P":{"q.id":1}}           | 1; 0
            p.q.id | {"p":null,"a":7,"b":2}     | 0; 2
            b      | {"b":2}                    | 2; 2
            """)
    void followsAPath(String path, String message, String row) {
        var rows = new TestRows("a Int8; b Int8", Decoding.json(Map.of("a", ColumnRule.DEFAULT.withPath(path)), false));
        assertThat(rows.add(message)).isEqualTo(row);
    }

    @Test
    void refusesAUnitForAColumnWithoutTimes() {
        var rules = Map.of("a", ColumnRule.DEFAULT.withUnit(ColumnRule.Unit.DAYS));
        assertThatThrownBy(() -> new TestRows("a Int8", Decoding.json(rules, false)))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("means nothing to Int8");
    }

    @Test
    void refusesARuleWithoutAColumn() {
        assertThatThrownBy(() -> new TestRows("a Int8", Decoding.json(Map.of("b", ColumnRule.DEFAULT), false)))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("rule for the column b");
    }

    @Test
    void refusesAColumnThatItCannotWrite() {
        assertThatThrownBy(() -> new TestRows("a Int8; j AggregateFunction(sum, Int8)"))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("column j of db.t");
    }

    @Test
    void everyRuleChangesTheFingerprint() {
        ColumnRule rule = ColumnRule.DEFAULT;
        assertThat(Stream.of(rule, rule.withPath("d"), rule.withFormat("d"), rule.withUnit(ColumnRule.Unit.DAYS)))
                .map(each -> Decoding.json(Map.of("a", each), false).fingerprint())
                .doesNotHaveDuplicates();
    }

    @Test
    void countsEachUnknownFieldOnce() {
        var rows = new TestRows("id Int8; t Tuple(a Int8); p.a Int8");
        rows.add("{\"x\":[1],\"id\":1,\"t\":{\"y\":1},\"p\":{\"z\":1}}");
        rows.add("{\"x\":1,\"_id\":\"5f\",\"id\":1}");
        assertThat(rows.decoder.takeUnknownFields()).isEqualTo(Map.of("x", 2L, "t.y", 1L, "p.z", 1L, "_id", 1L));
        assertThat(rows.decoder.takeUnknownFields()).isEmpty();
    }

    @Test
    void rejectsUnknownFieldsByOption() {
        var rules = Map.of("id", ColumnRule.DEFAULT.withPath("payload.id"));
        var rows = new TestRows("id Int8; payload String", Decoding.json(rules, true));
        assertThat(rows.add("{\"payload\":{},\"x\":1}")).isEqualTo("refused: the field x has no column");
        assertThat(rows.add("{\"payload\":{\"id\":1,\"kept\":2}}")).isEqualTo("1; {\"id\":1,\"kept\":2}");
    }

    /** The tests' heap has no room for an object for each of these names. */
    @Test
    void endlessNamesTakeBoundedMemory() {
        String fields = IntStream.range(0, 1_400_000)
                .mapToObj(i -> "\"" + Integer.toString(i, 36) + "-\":0,")
                .collect(joining());
        var decoders = Stream.generate(() -> new TestRows("id Int8")).limit(2).toList();
        for (TestRows rows : decoders)
            assertThat(rows.add("{" + fields + "\"id\":1}")).isEqualTo("1");
        for (TestRows rows : decoders)
            assertThat(rows.decoder.takeUnknownFields()).hasSize(1001).containsEntry("(others)", 1_399_000L);
    }

    @Test
    void refusesSmallJsonThatMakesHugeColumns() {
        var rows = new TestRows("v Array(Int256)");
        assertThat(rows.addValue("[" + "0,".repeat(2_200_000) + "0]")).contains("over 64 MiB as columns");
        assertThat(rows.addValue("[1]")).isEqualTo("[1]");
    }

    @Test
    void refusesDeepNesting() {
        var rows = new TestRows("v String");
        assertThat(rows.addValue("[".repeat(199) + "]".repeat(199))).startsWith("[[");
        assertThat(rows.addValue("[".repeat(200) + "]".repeat(200))).contains("nested over 200 deep");
    }
}
