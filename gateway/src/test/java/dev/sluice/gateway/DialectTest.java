package dev.sluice.gateway;

import static dev.sluice.gateway.Rig.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The gateway stores what ClickHouse itself stores for the same request. */
class DialectTest extends BeforeServer {
    /** Sends a request to the table "twin" directly, and to t through the queue. TABLE stands for their names. */
    private void sendToBoth(String parameters, String body) {
        HttpResponse<byte[]> direct = rig.direct(
                parameters.replace("TABLE", "twin") + "&async_insert=0",
                body.replace("TABLE", "twin").getBytes(UTF_8));
        assertThat(direct.statusCode())
                .as(body + new String(direct.body(), UTF_8))
                .isEqualTo(200);
        rig.insert(parameters.replace("TABLE", "t"), body.replace("TABLE", "t"));
    }

    private void createTwins(String columns) {
        for (String table : List.of("t", "twin"))
            db.execute("CREATE OR REPLACE TABLE " + table + " (" + columns + ") ENGINE = MergeTree ORDER BY tuple()");
    }

    private void assertTwinsAreAlike() {
        assertThat(deadLetters()).isEmpty();
        assertThat(rows("t")).isNotEmpty().isEqualTo(rows("twin"));
    }

    @Test
    void readsAStatementWhereverAndHoweverItIsWritten() {
        createTwins("id UInt32, s String DEFAULT 'none', `é x` Nullable(Int8)");

        sendToBoth("", "insert into TABLE values (1,'a;b',NULL),(2,'',3);");
        sendToBoth("", "/* VALUES */ InSeRt -- FORMAT x\n INTO table `TABLE` (\"id\", `é x`) FoRmAt CSV\r\n3,4");
        sendToBoth(query("INSERT INTO TABLE (id) VALUES (4)"), "");
        sendToBoth(query("INSERT INTO TABLE (id)"), "VALUES (5)");
        sendToBoth(query("INSERT INTO TABLE FORMAT JSONEachRow"), "{\"id\":6,\"other\":1} {\"id\":\"7\",\"s\":8}");
        sendToBoth(
                query("INSERT INTO {d:Identifier}.{n:Identifier} FORMAT TSV") + "&param_n=TABLE&param_d="
                        + database.name(),
                "8\t\\N\t\\N\n");
        sendToBoth(
                "format_csv_delimiter=,", "INSERT INTO TABLE SETTINGS format_csv_delimiter = '|' FORMAT CSV 9|a,b|\n");

        assertTwinsAreAlike();
    }

    @Test
    void valuesMayHoldExpressionsAndLiteralsOfOtherTypes() {
        createTwins("n UInt8, s String, d Decimal(9, 2), at DateTime('UTC'), e Enum8('a' = 1, 'b' = 2), ok Bool");

        for (String values : List.of(
                "(1, 'x', '1.5', '2025-03-01 10:00:00', 'a', 1)",
                "(300, 5, 1.005, 1740823200, 2, true)",
                "(1 + 1, concat('a', ',)'), 7::Int8, toDateTime('2025-03-01 10:00:00', 'UTC') + 1, 'b', NOT 1)",
                "((SELECT count() FROM numbers(3)), NULL, DEFAULT, '2025-03-01', 'a', false)"))
            sendToBoth("", "INSERT INTO TABLE VALUES " + values);

        assertTwinsAreAlike();
    }

    @Test
    void anExpressionThatGivesNullTakesTheDefault() {
        createTwins(
                "id UInt8, n Int32 DEFAULT id + 40, s LowCardinality(String) DEFAULT 'none', k Nullable(Int8) DEFAULT 7,"
                        + " a Array(Int8) DEFAULT [1], e Enum8('a' = 1, 'b' = 2)");

        for (String values : List.of(
                "(1, nullIf(1, 1), nullIf('', ''), nullIf(1, 1), [2], 'b')",
                "(2, nullIf(0, 1), nullIf('', 'x'), nullIf(0, 1), range(0), lower('B'))",
                "(3, CAST(NULL AS Nullable(Int32)), (NULL), 1, if(1, NULL, NULL), 'a'), (4, NULL + 1, '', 1, [], 'b')",
                "(5, (SELECT max(number) FROM numbers(3)), DEFAULT, DEFAULT, DEFAULT, 'a')"))
            sendToBoth("", "INSERT INTO TABLE VALUES " + values);

        assertTwinsAreAlike();
    }

    @Test
    void aLiteralIsReadAlikeWhateverExpressionsCameBeforeIt() {
        createTwins("id UInt8, m Map(String, String), legs Array(Tuple(Int8, Decimal(20, 2))), a Array(Int32),"
                + " t Tuple(Array(Decimal(20, 2)), DateTime('Asia/Tokyo'))");

        for (String values : List.of(
                "(1, map('a', 'b'), array(tuple(1, 2)), range(2), tuple([1], toDateTime(5)))",
                "(1 + 1, {'c':'d\\'\\n{é'}, [(1, 12345678901234567.89)], ['1'], ([12345678901234567.89], '2025-03-01 10:00:00'))",
                "(1 + 2, {}, [(2, '1.5')], [1.5], ([], 1740823200))",
                "(1 + 3, { 'a' : '' }, [ ( 1 , 1e2 ) , (-1, -0.5) ], [+1, 2], ([1], '2025-03-01'))",
                "(6, {}, [(2, '1.5')], ['1'], ([], '2025-03-01 10:00:00'))",
                "(1 + 4, map('', ''), [], [1e2, 2.0, true], (['2.5'], '2025-03-01T10:00:00'))"))
            sendToBoth("", "INSERT INTO TABLE VALUES " + values);

        assertTwinsAreAlike();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Bool:1", "UInt8:true", "Float64:'1.5'", "Enum8('a' = 1):1", "Date:20000", "DateTime:1740823200"
            })
    void anElementMayBeALiteralOfAnotherType(String typeAndValue) {
        String[] parts = typeAndValue.split(":", -1);
        createTwins("id UInt8, a Array(%1$s), t Tuple(%1$s, String)".formatted(parts[0]));

        for (String id : List.of("1", "1 + 1"))
            sendToBoth("", "INSERT INTO TABLE VALUES (%1$s, [%2$s], (%2$s, 'a'))".formatted(id, parts[1]));

        assertTwinsAreAlike();
    }

    @Test
    void aRandomValueThatMayBeNullIsNeverStoredAsAZero() {
        createTwins("id UInt8, n UInt32 DEFAULT 7");

        rig.insert("", "INSERT INTO t VALUES (1, if(rand() % 2 = 0, NULL, 5))");
        sendToBoth("", "INSERT INTO TABLE VALUES (2, 5 + 0 * rand())");

        assertThat(deadLetters()).singleElement().asString().contains("must not be Nullable");
        assertThat(rows("t")).isEqualTo(rows("twin"));
    }

    @Test
    void aRequestWhoseRowsParseOnlyApartIsADeadLetter() {
        createTwins("id UInt8, f Float64");

        rig.insert("", "INSERT INTO t VALUES (1, 1 + 1), (2, 1e400)");
        sendToBoth("", "INSERT INTO TABLE VALUES (3, 1 + 2)");

        assertThat(deadLetters()).hasSize(1);
        assertThat(rows("t")).isEqualTo(rows("twin"));
    }

    @Test
    void textFillsColumnsOfAnyType() {
        createTwins(
                "id UInt8, j JSON, any Dynamic, n Nested(a UInt8, b String), m Map(String, UInt8), x LowCardinality(String)");

        sendToBoth(
                query("INSERT INTO TABLE FORMAT JSONEachRow") + "&input_format_import_nested_json=1",
                "{\"id\":1,\"j\":{\"a\":{\"b\":[1]}},\"any\":\"x\",\"n\":{\"a\":[1],\"b\":[\"y\"]},\"m\":{\"k\":1}}{\"id\":2}");

        assertTwinsAreAlike();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Native", "Parquet"})
    void takesWhatTheServerWrites(String format) {
        createTwins(
                "id UInt32, s String, d Decimal(18, 4), list Array(UInt8), maybe Nullable(Date), kept UInt8 DEFAULT 7");
        db.execute(
                "INSERT INTO twin SELECT number, toString(number), number / 4, range(number), toDate(nullIf(number, 1)), 7 FROM numbers(6)");

        for (int part = 0; part < 2; part++) {
            byte[] data = output("SELECT * EXCEPT kept FROM twin WHERE id % 2 = " + part + " FORMAT " + format);
            String columns = format.equals("Parquet") ? "" : "(id, s, d, list, maybe)";
            rig.insert(rig.request(query("INSERT INTO t " + columns + " FORMAT " + format)), data);
        }

        assertTwinsAreAlike();
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "TSV",
                "TSVWithNames",
                "CSVWithNamesAndTypes",
                "JSONCompactEachRowWithNames",
                "RowBinary",
                "RowBinaryWithNamesAndTypes",
                "Arrow",
                "ArrowStream",
                "ORC",
                "Avro",
                "JSON",
                "JSONCompact",
                "JSONColumns",
                "JSONCompactColumns",
                "JSONObjectEachRow",
                "JSONStringsEachRow",
                "JSONCompactStringsEachRow",
                "TSKV"
            })
    void takesTheOtherFormatsToo(String format) {
        takesWhatTheServerWrites(format);
    }

    @Test
    void decompressesWholeBodiesAndRefusesBrokenOnes() throws IOException {
        int id = 0;
        for (String encoding : List.of("gzip", "deflate", "zstd", "lz4")) {
            byte[] body = compressed(encoding, "INSERT INTO t FORMAT CSV\n" + ++id + ",a\n");
            rig.insert(rig.request("").header("Content-Encoding", encoding), body);
            for (int length : List.of(body.length - 1, body.length + 3)) {
                var broken =
                        Rig.send(rig.request("").header("Content-Encoding", encoding), Arrays.copyOf(body, length));
                assertRefused(broken, 400, encoding);
            }
        }
        var frames = new ByteArrayOutputStream();
        frames.write(compressed("lz4", "5,"));
        frames.write(compressed("lz4", "a"));
        rig.insert(rig.request(CSV).header("Content-Encoding", "lz4"), frames.toByteArray());
        byte[] own = rig.direct("compress=1", "SELECT 6, 'a' FORMAT CSV".getBytes(UTF_8))
                .body();
        rig.insert(rig.request(CSV + "&decompress=1"), own);
        own[own.length - 2]++;
        assertRefused(Rig.send(rig.request(CSV + "&decompress=1"), own), 400, "checksum");

        assertThat(rows("t")).isEqualTo("(1,'a'),(2,'a'),(3,'a'),(4,'a'),(5,'a'),(6,'a')");
    }

    static byte[] compressed(String encoding, String text) throws IOException {
        if (encoding.equals("zstd")) return Zstd.compress(text.getBytes(UTF_8));
        var bytes = new ByteArrayOutputStream();
        try (OutputStream out = switch (encoding) {
            case "gzip" -> new GZIPOutputStream(bytes);
            case "deflate" -> new DeflaterOutputStream(bytes);
            default -> new LZ4FrameOutputStream(bytes);
        }) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    @Test
    void aTemporaryTableIsReachedThroughItsSession() {
        String session = "session_id=" + database.name();
        rig.post(session, "CREATE TEMPORARY TABLE scratch (n UInt8)");

        rig.post(session, "INSERT INTO scratch VALUES (7)");

        assertThat(rig.post(session, "SELECT n FROM scratch").body()).isEqualTo("7\n");
    }

    @Test
    void whatItDoesNotUnderstandIsClickHousesToAnswer() {
        assertThat(rig.post(CSV + "&input_format_allow_errors_num=1", "x,a\n1,a\n")
                        .statusCode())
                .isEqualTo(200);
        assertThat(rig.post("", "INSERT INTO t FORMAT CustomSeparated\n2\ta\n").statusCode())
                .isEqualTo(200);
        assertThat(rig.post("", "INSERT INTO t VALUES (3, 'a') -- it's").statusCode())
                .isEqualTo(200);
        assertRefused(rig.post("", "INSERT INTO t FORMAT Nonsense\n1"), 404, "UNKNOWN_FORMAT");

        assertThat(rig.gateway.traffic().count(Traffic.Fate.UNBATCHED)).isEqualTo(4);
        assertThat(rows("t")).isEqualTo("(1,'a'),(2,'a'),(3,'a')");
    }
}
