package dev.sluice.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineLifecycleTest {
    private static final String UUIDS = "SELECT uuid FROM system.tables WHERE name = 't' ORDER BY database";

    @TempDir
    Path dir;

    @Test
    void theConsoleKeepsItsHistoryInTheFolderAndLeavesTheNullDeviceAlone() throws IOException {
        Path device = Path.of("/dev/null");
        var before = Files.getPosixFilePermissions(device);
        Engine.start(dir).close();
        assertThat(new EngineFolder(dir).history()).isRegularFile();
        assertThat(Files.getPosixFilePermissions(device)).isEqualTo(before);
    }

    @Test
    void tablesPasswordAndQueryLogSurviveAKillAndAStop() {
        String password;
        String uuids;
        try (var engine = Engine.start(dir)) {
            var sql = HttpSql.of(engine);
            sql.run("CREATE DATABASE other");
            sql.run("CREATE TABLE t ORDER BY n AS SELECT 1 AS n");
            sql.run("CREATE TABLE other.t ORDER BY n AS SELECT 2 AS n");
            uuids = sql.run(UUIDS);
            assertThat(uuids.lines()).hasSize(2).doesNotHaveDuplicates().noneMatch(uuid -> uuid.startsWith("00000000"));
            assertThat(loggedMarks(sql, 1)).isEqualTo("[1]");
            password = engine.password();
            String url = engine.url();

            engine.kill();
            assertThat(engine.isAlive()).isFalse();
            assertThat(engine.waitFor()).isEqualTo(128 + 9);
            assertThat(Engine.runningUrl(dir)).isEmpty();

            engine.restart();
            assertThat(Engine.runningUrl(dir)).contains(url);
            assertThat(loggedMarks(sql, 2)).isEqualTo("[1,2]");
            sql.run("SELECT 'mark', 3"); // Left for the stop to flush.
        }
        try (var engine = Engine.start(dir)) {
            var sql = HttpSql.of(engine);
            assertThat(engine.password()).isEqualTo(password);
            assertThat(sql.run("SELECT (SELECT n FROM t), (SELECT n FROM other.t)"))
                    .isEqualTo("1\t2");
            assertThat(sql.run(UUIDS)).isEqualTo(uuids);
            assertThat(loggedMarks(sql, 4)).isEqualTo("[1,2,3,4]");
        }
    }

    private static String loggedMarks(HttpSql sql, int mark) {
        sql.run("SELECT 'mark', " + mark);
        sql.run("SYSTEM FLUSH LOGS");
        return sql.run("SELECT arraySort(groupUniqArray(toUInt8(right(query, 1)))) FROM system.query_log"
                + " WHERE startsWith(query, 'SELECT ''mark''')");
    }

    @Test
    void restartReplacesARunningChildAndCloseIsCleanAndRepeatable() throws IOException {
        var engine = Engine.start(dir);
        try (engine) {
            long firstPid = engine.pid();
            engine.restart();
            assertThat(engine.pid()).isNotEqualTo(firstPid);
            assertThat(ProcessHandle.of(firstPid)).isEmpty();
            try (var idle = new NativeLogin(engine.port(), "default", engine.password())) {
                assertThat(idle.accepted()).isTrue();
                Thread.currentThread().interrupt();
                long start = System.nanoTime();
                engine.close();
                assertThat(Thread.interrupted()).isTrue();
                assertThat(Duration.ofNanos(System.nanoTime() - start))
                        .as("an idle client does not hold up the stop")
                        .isLessThan(Duration.ofSeconds(4));
            }
        }
        assertThat(engine.waitFor()).isZero();
        assertThat(Engine.runningUrl(dir)).isEmpty();
    }

    @Test
    void aStopDiscardsAnInsertThatIsOnlyHalfSent() throws Exception {
        try (var engine = Engine.start(dir);
                var proxy = FaultProxy.to(engine.httpPort());
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            HttpSql.of(engine).run("CREATE TABLE t (n UInt8) ORDER BY n");
            // Far enough for the statement to start, and on a row's end so that the cut looks like the end of the data.
            String statement = "INSERT INTO t FORMAT TSV\n";
            proxy.injectAfter(statement, Fault.STALL, Direction.TO_SERVER, statement.length() + 1_600_000);
            Future<String> insert = threads.submit(() ->
                    new HttpSql(proxy.port(), "default", engine.password()).run(statement + "1\n".repeat(800_010)));
            Eventually.holds(
                    "the insert runs",
                    () -> proxy.fired()
                            && HttpSql.of(engine)
                                    .run("SELECT count() FROM system.processes")
                                    .equals("2"));
            engine.restart();
            proxy.cutAll();
            assertThat(insert).failsWithin(Duration.ofSeconds(10));
            assertThat(HttpSql.of(engine).run("SELECT count() FROM t")).isEqualTo("0");
        }
    }

    @Test
    void sigtermIsACleanStop() {
        try (var engine = Engine.start(dir)) {
            ProcessHandle.of(engine.pid()).orElseThrow().destroy();
            assertThat(engine.waitFor()).isZero();
        }
    }

    @Test
    @Tag("slow")
    void closeKillsAFrozenChild() throws Exception {
        try (var engine = Engine.start(dir)) {
            ParentProcess.signal("STOP", engine.pid());
            long start = System.nanoTime();
            engine.close();
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(15));
            assertThat(engine.waitFor()).isEqualTo(128 + 9);
        }
    }

    @Test
    void ofTwoRacingStartsOneWinsAndTheOtherFindsIt() throws Exception {
        Callable<Object> startOrFind = () -> {
            try {
                return Engine.start(dir);
            } catch (EngineException lost) {
                return Engine.runningUrl(dir);
            }
        };
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Object> outcomes = threads.invokeAll(List.of(startOrFind, startOrFind)).stream()
                    .map(Future::resultNow)
                    .toList();
            try (var winner = (Engine) outcomes.get(outcomes.get(0) instanceof Engine ? 0 : 1)) {
                assertThat(outcomes).containsExactlyInAnyOrder(winner, Optional.of(winner.url()));
            }
        }
    }

    @Test
    void runningUrlWaitsForAnEngineThatIsStarting() throws Exception {
        assertThat(Engine.runningUrl(dir)).isEmpty();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<Engine> starting = threads.submit(() -> Engine.start(dir));
            // The password is written under the lock, before ClickHouse is loaded.
            Eventually.holds("the child has begun", () -> Files.exists(new EngineFolder(dir).password()));
            Optional<String> found = Engine.runningUrl(dir);
            try (var engine = starting.get()) {
                assertThat(found).contains(engine.url());
            }
        }
    }

    @Test
    void aPortInUseIsNamedAndCanBeTakenOnceItIsFree() throws IOException {
        var builder = Engine.builder(dir);
        int port;
        try (var taken = new ServerSocket(0, 1, Endpoint.address())) {
            port = taken.getLocalPort();
            assertThatThrownBy(builder.port(port)::start)
                    .isInstanceOf(EngineException.class)
                    .hasMessage(
                            "Cannot start the engine in %s: cannot listen on port %d: Address already in use",
                            dir, port);
        }
        assertThat(Engine.runningUrl(dir)).isEmpty();
        try (var engine = builder.port(0).httpPort(port).start()) {
            assertThat(engine.httpPort()).isEqualTo(port);
        }
    }

    @Test
    void aBadGrantIsNamed() {
        assertThatThrownBy(Engine.builder(dir).user("app", "secret", "GRANT NONSENSE ON t")::start)
                .isInstanceOf(EngineException.class)
                .hasMessageContainingAll("Failed to parse grant", "'app'")
                .hasMessageNotContaining("\n");
    }

    @Test
    void aFileInPlaceOfTheFolderIsNamed() throws IOException {
        Path file = Files.createFile(dir.resolve("file"));
        assertThatThrownBy(() -> Engine.start(file))
                .isInstanceOf(EngineException.class)
                .hasMessageStartingWith("Cannot start the engine in " + file)
                .hasMessageContaining("Not a directory");
    }

    @Test
    void badOptionsAreRefusedAtOnce() {
        var builder = Engine.builder(dir);
        assertThatThrownBy(() -> builder.port(65536)).hasMessageContaining("65536");
        assertThatThrownBy(() -> builder.timeZone("Mars/Olympus")).hasMessageContaining("Mars/Olympus");
        assertThatThrownBy(() -> builder.user("a b", "secret")).hasMessageContaining("'a b'");
        assertThatThrownBy(() -> builder.user("app", "")).hasMessageContaining("needs a password");
        assertThatThrownBy(() -> builder.user("default", "secret")).hasMessageContaining("already");
    }
}
