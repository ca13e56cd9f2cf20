package dev.sluice.pipeline.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.sluice.pipeline.decode.TestRecord;
import dev.sluice.pipeline.decode.TestRows;
import dev.sluice.pipeline.source.Envelope.Header;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each answer of a registry leads to: a row, a dead letter or a pause. */
class SchemaRegistryTest {
    private static final String SCHEMA = AvroTest.recordOf("v int");
    private static final String GUID = "00112233-4455-6677-8899-aabbccddeeff";
    private static final byte[] SEVEN = {14};

    private final MockRegistry mock = new MockRegistry();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private long offset;

    SchemaRegistryTest() throws IOException {}

    @AfterEach
    void stop() {
        mock.close();
    }

    private TestRows rows(SchemaRegistry.Builder registry) {
        return new TestRows("v Int8", registry.clock(() -> now).build().decoding(Map.of(), false));
    }

    private TestRows rows() {
        return rows(SchemaRegistry.at(mock.url()));
    }

    private TestRecord message(byte[] value, Header... headers) {
        return new TestRecord(offset++, now.toEpochMilli(), null, List.of(headers), value);
    }

    private TestRecord seven(int id) {
        return message(MockRegistry.frame(id, SEVEN));
    }

    private static String outcome(TestRows rows, TestRecord message) {
        try {
            return rows.add(message);
        } catch (UncheckedIOException e) {
            return "paused: " + e.getCause().getMessage();
        }
    }

    private static String answer(String schema, String references) {
        return "{\"schema\":" + new TextNode(schema) + ",\"references\":[" + references.replace('\'', '"') + "]}";
    }

    @Test
    void asksOnceForASchemaAndThenOutlivesTheRegistry() {
        int avro = mock.register("AVRO", SCHEMA);
        int json = mock.register("JSON", "{}");
        TestRows rows = rows();
        for (int round = 0; round < 2; round++) {
            assertThat(outcome(rows, seven(avro))).isEqualTo("7");
            assertThat(outcome(rows, message(MockRegistry.frame(json, "{\"v\":8}".getBytes(UTF_8)))))
                    .isEqualTo("8");
            mock.setFailing(true);
        }
        assertThat(mock.requests()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                               | 01 00112233445566778899aabbccddeeff 0e | 7
            0100112233445566778899aabbccddeeff | 0e           | 7
            0000000001                         | 00           | 0
            02                                 | 0e           | refused: the header __value_schema_id holds neither
                                               | 7b2276223a397d | 9
                                               | 00000001     | refused: not in the Confluent wire format, and not valid JSON
                                               | 00ffffffff0e | refused: the schema -1 cannot exist
                                               | 0000000001   | refused: not valid Avro of the schema 1: the message ends
            """)
    void findsTheSchemaInAHeaderOrAPrefix(String header, String value, String expected) throws IOException {
        mock.register("AVRO", SCHEMA);
        mock.reply("/schemas/guids/" + GUID, 200, answer(SCHEMA, ""));
        var named = new Header("__value_schema_id", header == null ? null : AvroTest.bytes(header));
        assertThat(outcome(rows(), message(AvroTest.bytes(value), named))).startsWith(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            404 | {"error_code":404}   | status 404, but not as a schema registry answers
            404 | <html>               | status 404, but not as a schema registry answers
            200 | <html>Sign in        | status 200, but not as a schema registry answers
            200 | {}                   | status 200, but not as a schema registry answers
            302 | moved                | status 302
            401 | {"error_code":401}   | status 401, so check the credentials
            403 | {"error_code":40301} | status 403, so check the credentials
            429 | slow down            | status 429
            500 | {"error_code":40403} | status 500
            """)
    void anyOtherAnswerIsAPauseHoweverLongItLasts(int status, String body, String reason) {
        mock.reply("/schemas/ids/1", status, body);
        TestRows rows = rows();
        TestRecord message = seven(1);
        for (int day = 0; day < 2; day++, now = now.plus(Duration.ofDays(1)))
            assertThat(outcome(rows, message))
                    .startsWith("paused: cannot get /schemas/ids/1")
                    .contains(reason);
        mock.register("AVRO", SCHEMA);
        assertThat(outcome(rows, message)).isEqualTo("7");
    }

    @Test
    void anUnknownSchemaIsAwaitedAndThenADeadLetterUntilItComes() {
        TestRows rows = rows();
        TestRecord garbage = seven(1);
        assertThat(outcome(rows, garbage))
                .startsWith("paused: the schema 1 is not in the registry, and bets-3@0 needs it");
        now = now.plusSeconds(59);
        assertThat(outcome(rows, garbage)).startsWith("paused");
        now = now.plusSeconds(1);
        assertThat(outcome(rows, garbage)).isEqualTo("refused: the schema 1 is not in the registry");
        assertThat(outcome(rows, seven(1))).startsWith("refused");
        assertThat(mock.requests()).isEqualTo(3);

        mock.register("AVRO", SCHEMA);
        now = now.plusSeconds(60);
        assertThat(outcome(rows, seven(1))).isEqualTo("7");
    }

    @Test
    void aFloodOfUnknownSchemasIsAwaitedOnceButANewOneStillIs() {
        TestRows rows = rows();
        List<TestRecord> flood = List.of(seven(11), seven(12), seven(13));
        assertThat(outcome(rows, flood.getFirst())).startsWith("paused");
        now = now.plusSeconds(60);
        assertThat(flood)
                .allSatisfy(message -> assertThat(outcome(rows, message)).startsWith("refused"));
        assertThat(outcome(rows, seven(1))).startsWith("paused");

        TestRecord backdated = seven(2);
        now = now.plus(Duration.ofHours(1));
        assertThat(outcome(rows, backdated)).as("after the flood").startsWith("paused");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PROTOBUF | message M {}     | the schema 1 is Protobuf, and Sluice reads only Avro and JSON
            AVRO     | {"type":"what"}  | the schema 1 is not valid Avro
            AVRO     | [                | the schema 1 is not valid Avro
                     |                  | the schema 1 is not in the registry
            """)
    void anUnusableSchemaMakesFewDeadLettersUnlessToldOtherwise(String type, String schema, String reason) {
        if (type != null) mock.register(type, schema);
        TestRows rows = rows(SchemaRegistry.at(mock.url()).lag(Duration.ofSeconds(1)));
        TestRows skipping =
                rows(SchemaRegistry.at(mock.url()).lag(Duration.ofSeconds(1)).skipUnusableSchemas(true));
        TestRecord first = seven(1);
        assertThat(List.of(outcome(rows, first), outcome(skipping, first))).allMatch(each -> each.contains(reason));
        now = now.plusSeconds(1);
        assertThat(outcome(rows, first)).startsWith("refused: " + reason);
        for (int i = 1; i < Verdicts.MAX_DEAD_LETTERS_PER_SCHEMA; i++)
            assertThat(outcome(rows, seven(1))).startsWith("refused");

        assertThat(outcome(rows, seven(1))).startsWith("paused: " + reason).contains("skip-unusable-schemas");
        assertThat(outcome(rows, first)).as("read again").startsWith("refused");
        for (int i = 0; i < 2 * Verdicts.MAX_DEAD_LETTERS_PER_SCHEMA; i++)
            assertThat(outcome(skipping, seven(1))).startsWith("refused");
    }

    @Test
    void asksEveryServerAndWaitsLongerForOneThatFails() throws IOException {
        try (var lagging = new MockRegistry()) {
            TestRows rows = rows(SchemaRegistry.at(lagging.url() + "/, " + mock.url()));
            assertThat(outcome(rows, seven(mock.register("AVRO", SCHEMA)))).isEqualTo("7");
            mock.setFailing(true);
            assertThat(outcome(rows, seven(2))).startsWith("paused").contains("status 500");
            now = now.plus(Duration.ofMinutes(9));
            assertThat(outcome(rows, seven(2))).startsWith("paused");
            now = now.plus(Duration.ofMinutes(1));
            assertThat(outcome(rows, seven(2))).startsWith("refused");
        }
    }

    @Test
    void aRegistryWithoutGuidsIsToldFromAWrongUrl() throws IOException {
        mock.reply("/schemas/guids/" + GUID, 404, "{\"error_code\":404}");
        TestRecord message = message(AvroTest.bytes("01" + GUID.replace("-", "")));
        assertThat(outcome(rows(SchemaRegistry.at(mock.url()).lag(Duration.ZERO)), message))
                .startsWith("refused");
        assertThat(outcome(rows(SchemaRegistry.at(mock.url() + "/wrong").lag(Duration.ZERO)), message))
                .startsWith("paused")
                .contains("check the URL");
    }

    @Test
    void followsReferencesAndWaitsForAMissingOne() {
        String code = "{'name':'n.Code','subject':'a b/c','version':2}";
        String inner = "{\"type\":\"record\",\"name\":\"n.Inner\",\"fields\":[{\"name\":\"c\",\"type\":\"Code\"}]}";
        mock.reply(
                "/schemas/ids/1",
                200,
                answer(
                        AvroTest.recordOf("i n.Inner", "c n.Code", "v int"),
                        "{'name':'n.Inner','subject':'inner','version':1}," + code));
        mock.reply("/subjects/inner/versions/1?deleted=true", 200, answer(inner, code));
        TestRows rows = rows();
        TestRecord message = message(MockRegistry.frame(1, new byte[] {0, 0, 14}));
        assertThat(outcome(rows, message))
                .startsWith("paused: the schema 1 refers to version 2 of a b/c, which is not");
        mock.reply(
                "/subjects/a%20b%2Fc/versions/2?deleted=true",
                200, answer("{\"type\":\"enum\",\"name\":\"n.Code\",\"symbols\":[\"x\"]}", ""));
        assertThat(outcome(rows, message)).isEqualTo("7");
    }

    @Test
    void sendsCredentials() {
        List<String> seen = new CopyOnWriteArrayList<>();
        mock.server.createContext("/schemas", exchange -> {
            seen.add(exchange.getRequestHeaders().get("Authorization") + " "
                    + exchange.getRequestHeaders().getFirst("Pool"));
            mock.answer(exchange);
        });
        String withUser = mock.url().replace("//", "//me:p%40ss@");
        assertThat(outcome(rows(SchemaRegistry.at(withUser)), seven(1))).startsWith("paused");
        outcome(rows(SchemaRegistry.at(mock.url()).basicAuth("me", "p@ss")), seven(1));
        var renewals = new AtomicInteger();
        TestRows renewing = rows(SchemaRegistry.at(withUser)
                .header("Pool", "x")
                .bearerToken(() -> "t" + renewals.incrementAndGet() + "\r\n"));
        outcome(renewing, seven(1));
        outcome(renewing, seven(1));
        assertThat(seen)
                .containsExactly(
                        "[Basic bWU6cEBzcw==] null", "[Basic bWU6cEBzcw==] null", "[Bearer t1] x", "[Bearer t2] x");
    }

    @Test
    void showsNoSecret() {
        mock.reply("/schemas/ids/1", 401, "{\"message\":\"secret is wrong\"}");
        assertThat(outcome(rows(SchemaRegistry.at(mock.url().replace("//", "//me:secret@"))), seven(1)))
                .contains(mock.url())
                .doesNotContain("secret");
        assertThat(outcome(rows(SchemaRegistry.at(mock.url()).bearerToken(() -> "secret\nX: y")), seven(1)))
                .contains("not printable")
                .doesNotContain("secret");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "host:8081",
                "ftp://me:secret@host",
                "http://me:secret ^@host",
                "http://me:1/secret@host",
                "http://host?secret"
            })
    void refusesABadUrlWithoutShowingIt(String url) {
        assertThatThrownBy(() -> SchemaRegistry.at(url))
                .hasMessageContaining("must be like")
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServerThatStallsIsAPause(boolean afterHeaders) {
        mock.server.createContext("/schemas", exchange -> {
            if (!afterHeaders) return;
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().flush();
        });
        assertThat(outcome(rows(SchemaRegistry.at(mock.url()).timeout(Duration.ofMillis(150))), seven(1)))
                .startsWith("paused")
                .contains("timed out");
    }

    @Test
    void anEndlessAnswerIsAPause() {
        mock.reply("/schemas/ids/1", 200, " ".repeat(9 << 20));
        assertThat(outcome(rows(), seven(1))).startsWith("paused").contains("over 8 MiB");
    }

    @Tag("slow")
    @Test
    void forgetsTheSchemaThatWasUsedLongestAgo() {
        TestRows rows = rows();
        for (int i = 0; i <= Schemas.MAX_KEPT; i++) rows.add(seven(mock.register("AVRO", SCHEMA)));
        mock.setFailing(true);
        assertThat(outcome(rows, seven(2))).isEqualTo("7");
        assertThat(outcome(rows, seven(1))).startsWith("paused");
    }

    @Tag("slow")
    @Test
    void speaksHttpsToAServerThatItTrusts(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("keys.p12");
        char[] password = "changeit".toCharArray();
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "a",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        "changeit")
                .start()
                .waitFor();
        KeyStore keys = KeyStore.getInstance(file.toFile(), password);
        String encoded =
                Base64.getMimeEncoder().encodeToString(keys.getCertificate("a").getEncoded());
        Path pem = Files.writeString(
                folder.resolve("ca.pem"), "-----BEGIN CERTIFICATE-----\n" + encoded + "\n-----END CERTIFICATE-----\n");
        KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
        managers.init(keys, password);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        HttpsServer server =
                HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", mock::answer);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.start();
        try {
            String url = "https://127.0.0.1:" + server.getAddress().getPort();
            TestRecord message = seven(mock.register("AVRO", SCHEMA));
            assertThat(outcome(rows(SchemaRegistry.at(url)), message))
                    .startsWith("paused")
                    .contains("certification path");
            assertThat(outcome(rows(SchemaRegistry.at(url).trust(pem)), message))
                    .isEqualTo("7");
        } finally {
            server.stop(0);
        }
    }
}
