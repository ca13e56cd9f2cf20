package dev.sluice.gateway;

import static dev.sluice.gateway.BeforeServer.CSV;
import static dev.sluice.gateway.BeforeServer.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.Engine;
import dev.sluice.gateway.dialect.Login;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.tables.Doctor;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Senders with few rights, before a Sluice whose own account has the documented grants and cannot write their table. */
class RightsTest {
    private static final Login WRITER = new Login("writer", "p&s+s%w:örd");
    private static final Login EVALUATOR = new Login("evaluator", "second secret");

    @TempDir
    static Path engineDir;

    private static Engine engine;
    private ClickHouse db;
    private Rig rig;

    @BeforeAll
    static void startEngine() {
        engine = engine(WRITER.password()).start();
    }

    private static Engine.Builder engine(String writersPassword) {
        String temporary = "GRANT CREATE TEMPORARY TABLE ON *.*";
        return Engine.builder(engineDir)
                .user("writer", writersPassword, "GRANT INSERT ON default.t")
                .user("evaluator", EVALUATOR.password(), "GRANT INSERT ON default.t", temporary)
                .user("narrow", "x", "GRANT INSERT(id) ON default.t")
                .user(
                        "sluice",
                        "own",
                        "GRANT SELECT ON default.*",
                        "GRANT CREATE TABLE, INSERT ON default.sluice_*",
                        "GRANT TABLE ENGINE ON MergeTree",
                        temporary);
    }

    @AfterAll
    static void stopEngine() {
        engine.close();
    }

    @BeforeEach
    void start(@TempDir Path dir) throws IOException {
        db = ClickHouse.connect(engine.url());
        db.execute("DROP TABLE IF EXISTS sluice_dead_letters");
        db.execute("CREATE OR REPLACE TABLE secrets ENGINE = Memory AS SELECT 'hidden' AS s");
        db.execute(
                "CREATE OR REPLACE TABLE t (id UInt32, s String DEFAULT currentUser()) ENGINE = MergeTree ORDER BY id");
        var doctor = new Doctor(db);
        doctor.examine(List.of(TableName.parse("t"))).forEach(doctor::fix);
        rig = new Rig(dir, "clickhouse://sluice:own@127.0.0.1:" + engine.port(), engine.httpPort(), "", "");
        rig.login = WRITER;
        rig.start();
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
        db.close();
    }

    private List<String> rows() {
        rig.awaitDelivery();
        return db.query("SELECT concat(toString(id), ' ', s) FROM t ORDER BY id")
                .list(String.class);
    }

    @Test
    void credentialsCountWhereverTheyAreGivenAndRowsAreWrittenWithThem() {
        rig.insert(CSV, "1,\n2,given");
        rig.insert(
                rig.bare("/?" + CSV + "&user=writer&password=" + URLEncoder.encode(WRITER.password(), UTF_8)),
                bytes("3,"));
        rig.insert(
                rig.bare("/?" + CSV)
                        .header("X-ClickHouse-User", "evaluator")
                        .header("X-ClickHouse-Key", EVALUATOR.password()),
                bytes("4,"));

        assertThat(rows()).containsExactly("1 writer", "2 given", "3 writer", "4 evaluator");
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    @Test
    void wrongCredentialsAndMissingGrantsAreRefusedBeforeTheAnswer() {
        rig.insert(CSV, "1,a");

        assertRefused(rig.post("", "INSERT INTO secrets VALUES ('x')"), 403, "ACCESS_DENIED");
        assertRefused(Rig.send(rig.bare("/?" + CSV), bytes("2,b")), 403, "Authentication failed");
        rig.login = new Login("writer", "wrong");
        assertRefused(rig.post(CSV, "3,c"), 403, "AUTHENTICATION_FAILED");
        rig.login = new Login("narrow", "x");
        assertRefused(rig.post(CSV, "4,d"), 403, "ACCESS_DENIED");
        assertThat(rig.post("", "INSERT INTO t (id) VALUES (5)").statusCode()).isEqualTo(200);

        assertThat(rows()).hasSize(2).startsWith("1 a");
    }

    @Test
    void aSubqueryNeverHasMoreRightsThanItsSender() {
        String prying = "INSERT INTO t VALUES (1, (SELECT s FROM secrets))";

        assertThat(rig.post("", prying).body()).contains("ACCESS_DENIED");
        assertThat(rig.post("", "INSERT INTO t VALUES (2, lower('A'))").statusCode())
                .isEqualTo(200);
        rig.login = EVALUATOR;
        rig.insert("", prying);
        rig.insert("", "INSERT INTO t VALUES (3, currentUser())");

        assertThat(rows()).containsExactly("2 a", "3 evaluator");
        assertThat(DeadLetters.newest(db, 10, 100))
                .singleElement()
                .matches(letter -> letter.reason().contains("ACCESS_DENIED"));
    }

    @Test
    void theLoginOfForwardToStandsInForSendersThatHaveNone() throws IOException {
        rig.anonymous = WRITER;
        rig.start();

        rig.insert(rig.bare("/?" + CSV), bytes("1,"));

        assertThat(Rig.send(rig.bare("/"), bytes("SELECT currentUser()")).body())
                .isEqualTo("writer\n");
        assertThat(rows()).containsExactly("1 writer");
    }

    @Test
    void noPasswordIsInClearOnDiskAndTheKeyIsItsOwnersAlone() throws IOException {
        rig.batchWait = Duration.ofHours(1);
        rig.start();
        rig.insert(rig.bare("/?" + CSV + "&user=evaluator&password=second+secret"), bytes("1,queued-row"));

        var disk = new StringBuilder();
        try (Stream<Path> files = Files.list(rig.dir)) {
            for (Path file : files.filter(file -> !file.endsWith("lock")).toList())
                disk.append(Files.readString(file, ISO_8859_1));
        }
        assertThat(disk).contains("queued-row").doesNotContain("second");

        Files.setPosixFilePermissions(rig.dir.resolve("gateway.key"), PosixFilePermissions.fromString("rw-r--r--"));
        assertThatThrownBy(rig::start).hasMessageContaining("chmod 600");
    }

    @Tag("slow")
    @Test
    void aKnownSenderIsAcceptedThroughAnOutageAndItsNewerPasswordDelivers() throws IOException {
        rig.insert(CSV, "1,a");
        rig.awaitDelivery();
        engine.kill();

        rig.insert(CSV, "2,b");
        rig.start();
        rig.insert("", "INSERT INTO t VALUES (3, 'c')");
        assertRefused(rig.post("", "SELECT 1"), 503, "cannot be reached");
        assertThat(Rig.send(rig.bare("/metrics")).body()).contains("\nch_bad_servers 1\n");
        for (Login unknown : List.of(EVALUATOR, new Login("writer", "wrong"))) {
            rig.login = unknown;
            assertRefused(rig.post(CSV, "9,x"), 503, "cannot check these credentials");
        }

        restartEngine("newer");
        try {
            rig.login = WRITER;
            assertRefused(rig.post(CSV, "9,x"), 403, "AUTHENTICATION_FAILED");
            engine.kill();
            assertRefused(rig.post(CSV, "9,x"), 503, "cannot check these credentials");
            engine.restart();
            rig.login = new Login("writer", "newer");
            rig.insert(CSV, "4,d");

            assertThat(rows()).containsExactly("1 a", "2 b", "3 c", "4 d");
        } finally {
            restartEngine(WRITER.password());
        }
    }

    @Tag("slow")
    @Test
    void underAnotherKeyQueuedRowsWaitUntilTheirSenderComesAgain() throws IOException {
        rig.insert(CSV, "1,a");
        rig.awaitDelivery();
        engine.kill();
        rig.insert(CSV, "2,b");
        rig.close();
        engine.restart();

        rig.key = "k".repeat(32);
        rig.start();
        rig.awaitPause();
        rig.insert(CSV, "3,c");

        assertThat(rows()).containsExactly("1 a", "2 b", "3 c");
    }

    private static void restartEngine(String writersPassword) {
        engine.close();
        engine = engine(writersPassword)
                .port(engine.port())
                .httpPort(engine.httpPort())
                .start();
    }
}
