package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of an engine when the process that started it ends. */
class ParentEndTest {
    @TempDir
    Path dir;

    @Test
    void ctrlCLeavesTheEngineToTheParentsShutdownHook() throws Exception {
        try (var parent = ParentProcess.start(dir)) {
            ParentProcess.signal("INT", -parent.process().pid());
            assertThat(parent.process().inputReader(UTF_8).readLine()).isEqualTo("still there, then status 0");
        }
    }

    @Test
    void aKilledParentTakesTheEngineWithItAndTheNextStartWaitsForThat() throws Exception {
        try (var parent = ParentProcess.start(dir);
                var idle =
                        new NativeLogin(parent.port(), "default", parent.sql().password())) {
            assertThat(idle.accepted()).isTrue();
            assertThat(Engine.runningUrl(dir).orElseThrow()).contains(":" + parent.port() + "/");
            parent.sql().run("CREATE TABLE t ORDER BY n AS SELECT 1 AS n");
            parent.process().destroyForcibly();

            try (var next = Engine.builder(dir).port(parent.port()).start()) {
                assertThat(hasEnded(parent.child())).isTrue();
                assertThat(HttpSql.of(next).run("SELECT n FROM t")).isEqualTo("1");
            }
        }
    }

    @Test
    @Tag("slow")
    void aLongQueryDoesNotKeepAnOrphanAlive() throws Exception {
        try (var parent = ParentProcess.start(dir)) {
            var query = CompletableFuture.supplyAsync(
                    () -> parent.sql().run("SELECT sum(sleep(1)) FROM numbers(100) SETTINGS max_block_size = 1"));
            Eventually.holds(
                    "the query runs",
                    () -> parent.sql()
                            .run("SELECT count() FROM system.processes")
                            .equals("2"));
            parent.process().destroyForcibly();
            long start = System.nanoTime();

            try (var next = Engine.start(dir)) {
                assertThat(hasEnded(parent.child())).isTrue();
                assertThat(next.isAlive()).isTrue();
            }
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(15));
            assertThat(query).failsWithin(Duration.ofSeconds(5));
        }
    }

    @Test
    void startsFromAJar(@TempDir Path lib) throws Exception {
        String jar = lib.resolve("an app.jar").toString();
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "-cf", jar, "-C", classesOf(Engine.class), ".");
        try (var parent = ParentProcess.start(dir, jar + File.pathSeparator + classesOf(ParentProcess.class))) {
            assertThat(parent.child().info().arguments().orElseThrow()).contains(jar);
            assertThat(parent.sql().run("SELECT 1")).isEqualTo("1");
        }
    }

    private static String classesOf(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }

    /** An orphan stays a zombie, which Java takes for alive, where nothing reaps it. */
    private static boolean hasEnded(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/stat")).contains(") Z ");
        } catch (IOException gone) {
            return true;
        }
    }
}
