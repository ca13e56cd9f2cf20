package dev.sluice.pipeline.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.column.StringColumn;
import dev.sluice.pipeline.source.Envelope.Header;
import dev.sluice.pipeline.source.RefusedException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a broker's record brings besides its fields, and what it may hold. */
class EnvelopeColumnsTest {
    private static final List<Header> HEADERS =
            List.of(new Header("a", bytes("1")), new Header("none", null), new Header("a", bytes("2")));

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private static TestRecord record(String value) {
        return new TestRecord(300, 1_740_823_200_123L, bytes("17"), HEADERS, bytes(value));
    }

    private static ColumnRule from(String part) {
        return ColumnRule.DEFAULT.withPart(EnvelopePart.parse(part));
    }

    private static TestRows rows(String part, String type) {
        return new TestRows("id Int8; v " + type, Decoding.json(Map.of("v", from(part)), false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            topic         | LowCardinality(String)                 | bets
            Partition     | UInt16                                 | 3
            offset        | UInt64                                 | 300
            offset        | String                                 | 300
            timestamp     | DateTime64(3)                          | 2025-03-01T10:00:00.123Z
            timestamp     | Nullable(DateTime)                     | 2025-03-01T10:00:00Z
            timestamp     | Int64                                  | 1740823200123
            timestamp     | String                                 | 2025-03-01T10:00:00.123Z
            key           | String                                 | 17
            key           | Decimal(4, 1)                          | 17.0
            header:a      | Int8                                   | 2
            header: A     | Int8 DEFAULT                           | DEFAULT
            header:none   | Int8 DEFAULT                           | DEFAULT
            header:none   | Nullable(Int8) DEFAULT                 | null
            headers       | Map(String, Nullable(Int8))            | {a=1, none=null}
            headers       | Array(Tuple(String, Nullable(String))) | [[a, 1], [none, null], [a, 2]]
            headers       | String                                 | {"a":"1","none":null,"a":"2"}
            header-names  | Array(LowCardinality(String))          | [a, none, a]
            header-values | Array(Int8)                            | [1, 0, 2]
            """)
    void everyRowGetsThePartAndNoFieldOverridesIt(String part, String type, String value) {
        var rows = rows(part, type);
        assertThat(rows.add(record("{\"id\":1,\"v\":9}\n{\"V\":9,\"id\":2}")))
                .isEqualTo("1; " + value + " / 2; " + value);
        assertThat(rows.decoder.takeUnknownFields()).isEqualTo(Map.of("v", 1L, "V", 1L));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            offset  | Int8           | {"id":1} | column v, value 300:
            topic   | UUID           | {"id":1} | column v, value "bets":
            key     | FixedString(1) | {"id":1} | column v, value "17":
            headers | Tuple(a Int8)  | {"id":1} | the message has two values for a
            key     | String         | {"v":1}  | no field of the message matches
            """)
    void refusesAMessage(String part, String type, String message, String reason) {
        assertThat(rows(part, type).add(record(message))).startsWith("refused: " + reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            headers      | Int8
            headers      | Array(String)
            header-names | Map(String, String)
            timestamp    | Nullable(Date)
            timestamp    | UInt32
            key          | Array(String)
            """)
    void refusesAColumnThatNoMessageCouldFill(String part, String type) {
        assertThatThrownBy(() -> rows(part, type))
                .isInstanceOf(RefusedException.class)
                .hasMessageEndingWith(type + " cannot hold a message's " + part);
    }

    @ParameterizedTest
    @CsvSource({"key", "timestamp", "header:a"})
    void whatIsAbsentTakesTheDefault(String part) {
        var rows = rows(part, "Nullable(String) DEFAULT");
        assertThat(rows.add(new TestRecord(0, -1, null, List.of(), bytes("{\"id\":1}"))))
                .isEqualTo("1; DEFAULT");
        assertThat(rows.add("{\"id\":1}")).isEqualTo("1; DEFAULT");
    }

    @Test
    void aBinaryKeyKeepsItsBytesOrIsRefused() {
        byte[] key = HexFormat.of().parseHex("00ff31c3");
        var message = new TestRecord(0, 0, key, List.of(), bytes("{\"id\":1}"));
        var strings = rows("key", "String");
        strings.add(message);
        assertThat(((StringColumn) strings.rows.block().column("v")).getBytes(0))
                .isEqualTo(key);
        assertThat(rows("key", "Int32").add(message)).contains("value 0x00ff31c3: bytes fit only");
        assertThat(rows("key", "Dynamic").add(message)).contains("not UTF-8");
    }

    @Test
    void aFieldFillsOnlyTheRestOfANestedColumn() {
        var rows = new TestRows(
                "h.name Array(String); h.n Array(Int8)", Decoding.json(Map.of("h.name", from("header-names")), false));
        assertThat(rows.add(record("{\"h\":[{\"name\":\"x\",\"n\":1},{},{}]}"))).isEqualTo("[a, none, a]; [1, 0, 0]");
        assertThat(rows.add(record("{\"h.n\":[1]}"))).contains("differ in length");
    }

    @Test
    void onlyAPartAddsToTheFingerprint() {
        var rules = Map.of(
                "a",
                new ColumnRule("$topic", "yyyy", ColumnRule.Unit.DAYS),
                "b",
                ColumnRule.DEFAULT,
                "c",
                from("header:x"));
        assertThat(Decoding.json(rules, false).fingerprint())
                .isEqualTo("a $topic yyyy DAYS\nb null null null\nc null null null from header:x");
    }

    @Test
    void refusesRulesThatMeanNothing() {
        assertThatThrownBy(() -> from("key").withPath("a")).hasMessageContaining("not both");
        assertThatThrownBy(() -> from("header:")).hasMessageContaining("name is empty");
        assertThatThrownBy(() -> from("header")).hasMessageContaining("header:NAME, but found header");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"id":1}                   | 1 |
            {"id":1}~{"id":2}~         | 2 |
            [{"id":1},~{"id":2}]       | 2 |
            BOM{"id":1}                | 1 |
            BOM~[{"id":1}]             | 1 |
            []                         | 0 |
            {"id":1}~{"id":300}~{"id":3} | 0 | column id, value 300
            {"id":1}~{"id":            | 0 | not valid JSON
            [{"id":1},{"id":2}         | 0 | not valid JSON
            [{"id":1},null]            | 0 | expected an object
            ``                         | 0 | the message is empty
            BOM~                       | 0 | the message is empty
            """)
    void aMessageIsStoredWholeOrRefusedWhole(String message, int count, String reason) {
        var rows = rows("key", "String");
        String outcome = rows.add(record(message.replace("~", "\r\n").replace("BOM", "\ufeff")));
        assertThat(outcome.startsWith("refused: ")).isEqualTo(reason != null);
        if (reason != null) assertThat(outcome).contains(reason);
        assertThat(rows.rows.block().columns()).allMatch(column -> column.size() == count);
    }

    @Test
    void namesTheConfluentFormatWhenThereIsNoRegistry() {
        var rows = new TestRows("id Int8");
        byte[] frame = HexFormat.of().parseHex("0000000107");
        String reason = "Confluent wire format, with the schema 263, but the pipeline has no schema registry";
        assertThat(rows.add(HexFormat.of().parseHex("000000010702"))).endsWith(reason);
        assertThat(rows.add(
                        new TestRecord(0, 0, null, List.of(new Header("__value_schema_id", frame)), new byte[] {2})))
                .endsWith(reason);
    }
}
