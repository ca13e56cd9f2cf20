package dev.sluice.client;

import static dev.sluice.client.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.client.wire.Certificates;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest extends ServerFixture {
    private static final String PASSWORD = "secret";
    /** Each has a self-signed certificate for this address. */
    private static final Map<String, String> PARTIES = Map.of("server", "127.0.0.1", "other", "127.0.0.2");

    private Path folder;
    private int serverPort;

    @BeforeAll
    void makeCertificates(@TempDir Path temporary, Engine engine) throws Exception {
        folder = temporary;
        serverPort = engine.port();
        for (var party : PARTIES.entrySet()) {
            String name = party.getKey();
            Process keytool = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "keytool")
                                    .toString(),
                            "-genkeypair",
                            "-keyalg",
                            "EC",
                            "-dname",
                            "CN=" + name,
                            "-ext",
                            "SAN=ip:" + party.getValue(),
                            "-storepass",
                            PASSWORD,
                            "-keystore",
                            folder.resolve(name + ".p12").toString())
                    .start();
            assertThat(keytool.waitFor()).isZero();
            String base64 = Base64.getMimeEncoder()
                    .encodeToString(keys(name).getCertificate("mykey").getEncoded());
            Files.writeString(
                    folder.resolve(name + ".pem"),
                    "-----BEGIN CERTIFICATE-----\n" + base64 + "\n-----END CERTIFICATE-----\n");
        }
    }

    private KeyStore keys(String party) {
        return Tls.keyStore(folder.resolve(party + ".p12"), PASSWORD);
    }

    /** If it is mutual, it trusts the party "other". */
    private TlsTerminator terminator(String party, boolean mutual) throws IOException {
        Tls tls = Tls.of(Certificates.read(folder.resolve("other.pem")), Tls.identity(keys(party), PASSWORD), true);
        return new TlsTerminator(tls.context(), mutual, serverPort);
    }

    private ClientBuilder through(TlsTerminator terminator, String options) {
        String query = options.replace("TRUST=", "tls_trust_store=" + folder + "/")
                .replace("KEYS=", "tls_key_store_password=" + PASSWORD + "&tls_key_store=" + folder + "/");
        return ClickHouse.builder(database.url().replace("clickhouse:", "clickhouses:") + "?retries=0&" + query)
                .hosts("127.0.0.1:" + terminator.port());
    }

    @ParameterizedTest
    @CsvSource({
        "server, false, TRUST=server.pem",
        "other,  false, tls_verify=false",
        "server, true,  TRUST=server.pem&KEYS=other.p12"
    })
    void connects(String party, boolean mutual, String options) throws IOException {
        try (var terminator = terminator(party, mutual);
                var client = through(terminator, options).build()) {
            assertThat(client.query("SELECT number FROM numbers(100000)").list(Long.class))
                    .hasSize(100_000)
                    .endsWith(99_999L);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "server, false, '',                               certification path",
        "server, false, TRUST=other.pem,                  certification path",
        "other,  false, TRUST=other.pem,                  No subject alternative names matching",
        "server, true,  TRUST=server.pem,                 cannot connect",
        "server, true,  TRUST=server.pem&KEYS=server.p12, cannot connect"
    })
    void refuses(String party, boolean mutual, String options, String reason) throws IOException {
        try (var terminator = terminator(party, mutual);
                var client = through(terminator, options).build()) {
            assertThatExceptionOfType(ConnectionException.class)
                    .isThrownBy(() -> client.execute("SELECT 1"))
                    .matches(e -> !e.wasSent())
                    .withMessageContaining(reason);
        }
    }

    @Test
    void namesAFileThatItCannotUse() {
        ClientBuilder builder = ClickHouse.builder();
        for (String file : List.of("missing.pem", "server.p12")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> builder.trustStore(folder.resolve(file)))
                    .withMessageContaining(file);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.keyStore(folder.resolve("server.p12"), "hunter2"))
                .withMessageContaining("server.p12")
                .withMessageNotContaining("hunter2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.keyStore(Certificates.read(folder.resolve("server.pem")), ""))
                .withMessageContaining("no private key");
    }

    @Test
    void readsTheServersAnswersBetweenBlocksAndIsNotHeldUpByANewKey() throws IOException {
        String table = table("v UInt8");
        int[] answers = {0};
        int[] rows = {0};
        try (var terminator = terminator("server", false);
                var client = through(terminator, "TRUST=server.pem").build();
                Insert insert = client.query("INSERT INTO " + table + " VALUES")
                        .onProfileEvent(unused -> answers[0]++)
                        .openInsert()) {
            insert.sample().append(1);
            terminator.updateKeys();
            int before = answers[0];
            await(() -> {
                insert.send(insert.sample());
                rows[0]++;
                return answers[0] > before;
            });
            insert.finish();
        }
        assertThat(count(table)).isEqualTo(rows[0]);
    }

    @Test
    void aTimeOutStopsTheStatement() throws IOException {
        try (var terminator = terminator("server", false);
                var client = through(terminator, "TRUST=server.pem").build()) {
            client.execute("SELECT 1");
            assertThatExceptionOfType(ConnectionException.class)
                    .isThrownBy(client.query("SELECT count() FROM system.numbers")
                            .id("over-tls")
                            .timeout(Duration.ofMillis(100))::execute)
                    .matches(ConnectionException::isTimeout);
            awaitEnd("over-tls");
            assertThat(client.query("SELECT 7").one(Integer.class)).isEqualTo(7);
        }
    }
}
