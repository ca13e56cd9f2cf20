package dev.sluice.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a running engine offers, and to whom. */
class EngineServerTest {
    private static final String WRITER_PASSWORD = "<p&ss>";

    private static Path dir;
    private static Engine engine;
    private static HttpSql sql;

    @BeforeAll
    static void start(@TempDir Path parent) {
        dir = parent.resolve("it's <new> & odd");
        engine = Engine.builder(dir)
                .timeZone("Asia/Tokyo")
                .user("writer", WRITER_PASSWORD, "GRANT INSERT ON default.t", "GRANT SELECT(n) ON default.t")
                .user("guest", "guest")
                .start();
        sql = HttpSql.of(engine);
        sql.run("CREATE TABLE t (n UInt8) ORDER BY n");
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    @Test
    void servesBothProtocols() throws IOException {
        assertThat(engine.url())
                .isEqualTo("clickhouse://default:" + engine.password() + "@127.0.0.1:" + engine.port() + "/default");
        assertThat(sql.run("SELECT version()")).startsWith("26.7.");
        assertThat(NativeLogin.succeeds(engine.port(), "default", engine.password()))
                .isTrue();
    }

    @Test
    void usesTheChosenTimeZone() {
        assertThat(sql.run("SELECT timezone(), toDateTime(0)")).isEqualTo("Asia/Tokyo\t1970-01-01 09:00:00");
    }

    @ParameterizedTest
    @CsvSource({"default,''", "default,wrong", "'',''", "writer,''", "stranger,''"})
    void refusesALoginWithoutTheRightPassword(String user, String password) throws IOException {
        assertThat(NativeLogin.succeeds(engine.port(), user, password)).isFalse();
        assertThatThrownBy(() -> new HttpSql(engine.httpPort(), user, password).run("SELECT 1"))
                .hasMessageMatching(".*(Authentication failed|AUTHENTICATION_FAILED).*");
        assertThat(sql.run("SELECT 1")).isEqualTo("1");
    }

    @Test
    void extraUsersHaveOnlyTheirGrants() {
        var writer = new HttpSql(engine.httpPort(), "writer", WRITER_PASSWORD);
        writer.run("INSERT INTO t VALUES (7)");
        assertThat(writer.run("SELECT n FROM t")).isEqualTo("7");
        assertThatThrownBy(() -> writer.run("DROP TABLE t")).hasMessageContaining("ACCESS_DENIED");
        assertThatThrownBy(() -> new HttpSql(engine.httpPort(), "guest", "guest").run("SELECT n FROM t"))
                .hasMessageContaining("ACCESS_DENIED");
    }

    @Test
    void everySocketOfTheChildIsOnLoopback() throws IOException {
        Path process = Path.of("/proc/" + engine.pid());
        var descriptors = new StringBuilder();
        try (var links = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path link : links) {
                if (Files.isSymbolicLink(link)) {
                    descriptors.append(Files.readSymbolicLink(link));
                }
            }
        }
        var sockets = Stream.concat(
                Files.readAllLines(process.resolve("net/tcp")).stream(),
                Files.readAllLines(process.resolve("net/tcp6")).stream());
        assertThat(sockets.map(line -> line.strip().split(" +"))
                        .filter(fields -> descriptors.indexOf("socket:[" + fields[9] + "]") >= 0)
                        .map(fields -> fields[1]))
                .hasSizeGreaterThanOrEqualTo(3)
                .allMatch(address -> address.contains("0100007F:"));
    }

    @Test
    void secretsAreForTheOwnerOnly() throws IOException {
        var folder = new EngineFolder(dir);
        assertThat(folder.password()).hasContent(engine.password());
        assertThat(Stream.of(dir, folder.data(), folder.password().getParent()).map(EngineServerTest::permissions))
                .containsOnly("rwx------");
        assertThat(Stream.of(folder.password(), folder.usersConfig(), folder.log())
                        .map(EngineServerTest::permissions))
                .containsOnly("rw-------");
        assertThat(Files.readString(Path.of("/proc/" + engine.pid() + "/cmdline")))
                .contains("EngineMain")
                .doesNotContain(engine.password(), WRITER_PASSWORD);
    }

    @Test
    void errorsGoToTheLogFile() throws Exception {
        assertThatThrownBy(() -> sql.run("SELECT * FROM no_such_table")).isInstanceOf(EngineException.class);
        Eventually.holds(
                "the log has the error",
                () -> Files.readString(dir.resolve("engine.log")).contains("no_such_table"));
    }

    @Test
    void partsMergeInTheBackground() throws Exception {
        sql.run("CREATE TABLE merged (n UInt8) ORDER BY n");
        for (int n = 0; n < 12; n++) {
            sql.run("INSERT INTO merged VALUES (" + n + ")");
        }
        Eventually.holds(
                "a merged part exists",
                () -> sql.run("SELECT max(level) > 0 FROM system.parts WHERE table = 'merged'")
                        .equals("1"));
    }

    @Test
    void mutationsRun() {
        sql.run("CREATE TABLE mutated ORDER BY n AS SELECT number AS n FROM numbers(3)");
        sql.run("ALTER TABLE mutated DELETE WHERE n = 1 SETTINGS mutations_sync = 1");
        assertThat(sql.run("SELECT groupArray(n) FROM mutated")).isEqualTo("[0,2]");
    }

    @Test
    void theQueryLogExpires() {
        sql.run("SYSTEM FLUSH LOGS");
        assertThat(sql.run("SELECT engine_full FROM system.tables WHERE name = 'query_log'"))
                .contains("TTL event_date + toIntervalDay(3)");
    }

    @Test
    void lookingForTheEngineLeavesItsLockInPlace() {
        assertThat(Engine.runningUrl(dir)).contains(engine.url());
        assertThatThrownBy(() -> Engine.start(dir))
                .isInstanceOf(EngineException.class)
                .hasMessage("Cannot start the engine in " + dir + ": another engine is already running there");
        assertThat(Engine.runningUrl(dir)).contains(engine.url());
    }

    private static String permissions(Path path) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
