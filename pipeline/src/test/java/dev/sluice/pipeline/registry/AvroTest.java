package dev.sluice.pipeline.registry;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.column.StringColumn;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.TestRecord;
import dev.sluice.pipeline.decode.TestRows;
import dev.sluice.pipeline.registry.RandomAvro.Shape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From Avro to columns. */
class AvroTest {
    private static MockRegistry mock;
    private static SchemaRegistry registry;

    @BeforeAll
    static void start() throws IOException {
        mock = new MockRegistry();
        registry = SchemaRegistry.at(mock.url()).build();
    }

    @AfterAll
    static void stop() {
        mock.close();
    }

    private static TestRows rows(String columns) {
        return new TestRows(columns, registry.decoding(Map.of(), false));
    }

    /** Single quotes stand for double ones. */
    private static int register(String schema) {
        return mock.register("AVRO", schema.replace('\'', '"'));
    }

    /** Each field is a name, a space and a type: a plain one, one such as {@code long/timestamp-millis}, or JSON. */
    static String recordOf(String... fields) {
        return Stream.of(fields)
                .map(field -> field.split(" ", 2))
                .map(field -> "{'name':'" + field[0] + "','type':"
                        + field[1].replaceAll("^(\\w+)/([\\w-]+)$", "{'type':'$1','logicalType':'$2'}")
                                .replaceAll("^[\\w.]+$", "'$0'")
                        + "}")
                .collect(joining(",", "{'type':'record','name':'R','fields':[", "]}"))
                .replace('\'', '"');
    }

    private static TestRecord message(int id, byte[] payload) {
        return new TestRecord(0, 0, null, List.of(), MockRegistry.frame(id, payload));
    }

    /** A word is hex, or else {@code #} and a number to write as Avro does. */
    static byte[] bytes(String words) throws IOException {
        var out = new ByteArrayOutputStream();
        BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(out, null);
        for (String word : words.split(" ", -1)) {
            if (word.startsWith("#")) encoder.writeLong(Long.parseLong(word.substring(1)));
            else encoder.writeFixed(HexFormat.of().parseHex(word));
        }
        return out.toByteArray();
    }

    private static String add(TestRows rows, int id, String words) throws IOException {
        return rows.add(message(id, bytes(words)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            long                        | #-5                 | String                  | -5
            long                        | #1740823200         | DateTime                | 2025-03-01T10:00:00Z
            int                         | #1                  | Bool                    | true
            string                      | #2 3137             | UInt8                   | 17
            float                       | cdcccc3d            | Decimal(3, 2)           | 0.10
            float                       | cdcccc3d            | Float64                 | 0.10000000149011612
            float                       | 0000804e            | Int64                   | 1073741824
            double                      | 000000000000f87f    | Float32                 | NaN
            int/date                    | #20148              | Date                    | 2025-03-01
            int/date                    | #20148              | DateTime                | 2025-02-28T15:00:00Z
            int/date                    | #20148              | String                  | 2025-03-01
            int/date                    | #20148              | LowCardinality(Int32)   | 20148
            int/time-millis             | #37800500           | String                  | 10:30:00.5
            long/timestamp-millis       | #1500               | DateTime64(3)           | 1970-01-01T00:00:01.500Z
            long/timestamp-micros       | #-1                 | DateTime64(3)           | 1969-12-31T23:59:59.999Z
            long/timestamp-millis       | #1500               | UInt64                  | 1500
            long/timestamp-millis       | #1500               | Variant(DateTime64(3), Int64, String) | 1970-01-01T00:00:01.500Z
            long/local-timestamp-millis | #86400000           | String                  | 1970-01-02T00:00:00
            long/unheard-of             | #7                  | Int8                    | 7
            ['null','int']              | #0                  | Int8 DEFAULT            | DEFAULT
            ['null','int']              | #0                  | Nullable(Int8) DEFAULT  | null
            {'type':'array','items':'int'}  | #1 #7 #-2 #2 #8 #9 #0         | Array(Int8)     | [7, 8, 9]
            {'type':'map','values':'int'}   | #2 #1 32 #7 #1 31 #8 #0       | Map(Int8, Int8) | {2=7, 1=8}
            {'type':'map','values':'bytes'} | #2 #1 61 #1 22 #1 62 #0 #0    | String          | {"a":"\\"","b":""}
            {'type':'map','values':'int'}   | #1 #1 61 #7 #0                | JSON            | {a=7}
            {'type':'enum','name':'E','symbols':['b','a']}                     | #1       | Enum8('a' = 0, 'b' = 1) | a
            {'type':'bytes','logicalType':'decimal','precision':9,'scale':3}   | #2 fb1e  | String        | -1.250
            {'type':'bytes','logicalType':'decimal','precision':9,'scale':3}   | #2 fb1e  | Decimal(3, 2) | -1.25
            {'type':'fixed','name':'D','size':12,'logicalType':'duration'} | 01000000 02000000 ffffffff | Tuple(days UInt8, months UInt8, milliseconds UInt32) | [2, 1, 4294967295]
            """)
    void stores(String type, String words, String column, String value) throws IOException {
        assertThat(add(rows("v " + column), register(recordOf("v " + type)), words))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            long                  | #256                  | UInt8         | column v, value 256:
            double                | 000000000000f43f      | Decimal(3, 1) | column v, value 1.25:
            double                | 0100000000000000      | Float32       | out of range
            double                | ffffffffffffef7f      | Float32       | out of range
            double                | 000000000000f07f      | Int64         | not a number
            bytes                 | #1 31                 | Int8          | value 0x31: bytes fit only
            bytes                 | #1 ff                 | Dynamic       | not UTF-8
            long/timestamp-millis | #1500                 | Date          | value "1970-01-01T00:00:01.500Z": has a time of day
            long/timestamp-millis | #9223372036854775807  | DateTime64(9) | out of range
            long/timestamp-millis | #1500                 | Decimal(9, 3) | not a number
            long/timestamp-millis | #1500                 | Time          | has a date
            int/time-millis       | #1500                 | DateTime      | has no date
            int/time-millis       | #86400000             | Time          | is not a time of day
            int                   | #2147483648           | Int64         | too large for an int
            long                  | ffffffffffffffffff02  | Int64         | over 64 bits
            long                  | #1 00                 | Int64         | the value ends after 1 of 2 bytes
            boolean               | 02                    | Bool          | neither 0 nor 1
            string                | #2 c328               | String        | a string is not UTF-8
            string                | #9 6161616161616161ff | String        | a string is not UTF-8
            string                | #-1                   | String        | a length is negative
            string                | #4294967297 61        | String        | the message ends within a value
            ['null','int']        | #2                    | Int8          | no union branch 2
            bytes/big-decimal     | #7 #1 01 #2147483647  | Decimal(9, 2) | not a number
            bytes/big-decimal     | #4 #1 01 #0 00        | Decimal(9, 2) | not of the size
            {'type':'enum','name':'E','symbols':['a']} | #-1                   | String      | no enum symbol -1
            {'type':'array','items':'null'}            | #9000000000000 #0     | Array(Int8) | over 4 million
            {'type':'array','items':'int'}             | #-1 #2 #7 #0          | Array(Int8) | a block is not of the size
            {'type':'array','items':'int'}             | #-9223372036854775808 #0 #0 | Array(Int8) | out of range
            {'type':'array','items':'int'}             | #2 #1 #300 #0         | Array(Int8) | column v, value 300
            {'type':'map','values':'bytes'}            | #1 #1 61 #1 ff #0     | String      | value {"a":0xff}: bytes that are not UTF-8
            {'type':'bytes','logicalType':'decimal','precision':9,'scale':3} | #2 fb1f | Decimal(3, 2) | value -1.249:
            {'type':'bytes','logicalType':'decimal','precision':9,'scale':3} | #0      | Decimal(3, 2) | a decimal has 0 bytes
            {'type':'bytes','logicalType':'decimal','precision':1,'scale':3} | #1 31   | Decimal(9, 3) | bytes fit only
            R                                                                | 00      | String        | nested over 200 deep
            """)
    void refuses(String type, String words, String column, String reason) throws IOException {
        assertThat(add(rows("v " + column), register(recordOf("v " + type)), words))
                .startsWith("refused: ")
                .contains(reason);
    }

    @Test
    void bytesAreKeptAsTheyAre() throws IOException {
        var rows = rows("v String");
        add(rows, register(recordOf("v bytes")), "#3 00ffc3");
        assertThat(((StringColumn) rows.rows.block().column("v")).getBytes(0)).isEqualTo(bytes("00ffc3"));
    }

    @Test
    void versionsOfASchemaAndJsonMayAlternate() throws IOException {
        var rows =
                rows("bet_id Int64; amount Int8 DEFAULT; a_name_of_many_letters_1 Int8; a_name_of_many_letters_2 Int8");
        int first = register(recordOf("betId int", "a_name_of_many_letters_1 int"));
        int second = register(recordOf("betId int", "a_name_of_many_letters_2 int"));
        int third = register(recordOf("note string", "amount int", "bet_id long", "_bet_id int"));
        for (int round = 0; round < 2; round++) {
            assertThat(add(rows, first, "#1 #2")).isEqualTo("1; DEFAULT; 2; 0");
            assertThat(add(rows, second, "#1 #2")).isEqualTo("1; DEFAULT; 0; 2");
            assertThat(rows.add("{\"betId\":3,\"amount\":4}")).isEqualTo("3; 4; 0; 0");
        }
        assertThat(add(rows, third, "#1 61 #5 #6 #7")).isEqualTo("6; 5; 0; 0");
        assertThat(rows.decoder.takeUnknownFields()).isEqualTo(Map.of("note", 1L, "_bet_id", 1L));
    }

    @Test
    void anExactNameWinsWhereverItComesAndTwoLooseOnesClash() throws IOException {
        TestRows rows = rows("id Int8; t Tuple(id Int8)");
        String inner = recordOf("_id int", "id int").replace("\"R\"", "\"Inner\"");

        assertThat(add(rows, register(recordOf("_id int", "id int", "t " + inner)), "#1 #2 #3 #4"))
                .isEqualTo("2; [4]");
        assertThat(rows.decoder.takeUnknownFields()).isEqualTo(Map.of("_id", 1L, "t._id", 1L));
        assertThat(add(rows, register(recordOf("_id int", "ID int")), "#1 #2")).contains("two values for id");
        assertThat(add(rows, register(recordOf()), "")).contains("no field of the message matches");
    }

    @Test
    void followsRulesAndTheSchemasOwnUnit() throws IOException {
        var seconds = ColumnRule.DEFAULT.withUnit(ColumnRule.Unit.SECONDS);
        var rules = Map.of("id", ColumnRule.DEFAULT.withPath("p.a"), "bare", seconds, "typed", seconds);
        var rows = new TestRows("id Int8; bare DateTime; typed DateTime", registry.decoding(rules, true));
        String inner = recordOf("a int").replace("\"R\"", "\"P\"");
        int id = register(recordOf("p " + inner, "bare long", "typed long/timestamp-millis"));
        assertThat(add(rows, id, "#1 #2000 #2000")).isEqualTo("1; 1970-01-01T00:33:20Z; 1970-01-01T00:00:02Z");
        assertThat(add(rows, register(recordOf("x int")), "#1")).isEqualTo("refused: the field x has no column");
    }

    @Test
    void anArrayOfRecordsIsSeveralRowsAndAPlainValueIsNone() throws IOException {
        var rows = rows("v Int8");
        int array = register("{'type':'array','items':" + recordOf("v int") + "}");
        assertThat(add(rows, array, "#2 #1 #2 #0")).isEqualTo("1 / 2");
        assertThat(add(rows, array, "#2 #1 #200 #0")).startsWith("refused: column v, value 200");
        assertThat(add(rows, register("'int'"), "#1"))
                .isEqualTo("refused: expected an object with fields, but found 1");
    }

    @Test
    void aSchemaMayBeRecursive() throws IOException {
        assertThat(add(rows("v Int8; next String"), register(recordOf("v int", "next ['null','R']")), "#1 #1 #2 #0"))
                .isEqualTo("1; {\"v\":2,\"next\":null}");
    }

    static IntStream manySeeds() {
        return IntStream.range(100, 200);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("manySeeds")
    void agreesWithApacheAvroOnManySchemas(int seed) throws IOException {
        storesWhatApacheAvroReadsAsJsonWouldBe(seed);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void storesWhatApacheAvroReadsAsJsonWouldBe(int seed) throws IOException {
        var random = new Random(seed);
        var maker = new RandomAvro(random);
        List<Shape> fields = new ArrayList<>(maker.plain());
        Stream.generate(() -> maker.any(3)).limit(12).forEach(fields::add);
        Shape root = maker.record(fields);
        String columns = IntStream.range(0, fields.size())
                .mapToObj(i -> "f" + i + " " + fields.get(i).column() + (random.nextBoolean() ? " DEFAULT" : ""))
                .collect(joining("; "));
        TestRows avro = rows(columns);
        var json = new TestRows(columns, Decoding.json(Map.of(), false));
        int id = mock.register("AVRO", root.schema().toString());

        for (int row = 0; row < 40; row++) {
            byte[] payload = write(root, random.nextBoolean());
            String text = RandomAvro.json(read(root.schema(), payload));
            assertThat(avro.add(message(id, payload)))
                    .as(text)
                    .doesNotStartWith("refused")
                    .isEqualTo(json.add(text));

            byte[] cut = Arrays.copyOf(payload, random.nextInt(payload.length));
            assertThat(avro.add(message(id, cut))).startsWith("refused: not valid Avro of the schema " + id);

            // Damage may go unnoticed, but then Apache's reader must find a whole value too.
            payload[random.nextInt(payload.length)] ^= (byte) (1 << random.nextInt(8));
            if (!avro.add(message(id, payload)).startsWith("refused"))
                assertThat(read(root.schema(), payload)).isNotNull();
        }
    }

    private static byte[] write(Shape shape, boolean inBlocks) throws IOException {
        var out = new ByteArrayOutputStream();
        BinaryEncoder encoder = inBlocks
                ? new EncoderFactory().configureBlockSize(64).blockingBinaryEncoder(out, null)
                : EncoderFactory.get().binaryEncoder(out, null);
        new GenericDatumWriter<>(shape.schema(), RandomAvro.MODEL)
                .write(shape.values().get(), encoder);
        encoder.flush();
        return out.toByteArray();
    }

    private static Object read(Schema schema, byte[] payload) throws IOException {
        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(payload, null);
        Object value = new GenericDatumReader<>(schema, schema, RandomAvro.MODEL).read(null, decoder);
        assertThat(decoder.isEnd()).isTrue();
        return value;
    }
}
