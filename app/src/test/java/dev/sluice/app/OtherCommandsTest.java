package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class OtherCommandsTest extends CommandFixture {
    @Test
    void helpNamesEveryCommand() throws Exception {
        assertThat(sluice().endsWith(0).out())
                .contains("demo", "engine", "query", "load", "run", "doctor", "dead-letters", "Exit status");
    }

    @Test
    void queryPrintsALineForEachRow() throws Exception {
        Child query = sluice(
                "query",
                "--header",
                "SELECT number AS n, 'a\\tb\\n' AS s, NULL AS nothing, [1.5] AS a FROM numbers(2)");

        assertThat(query.endsWith(0).out())
                .isEqualTo("n\ts\tnothing\ta\n0\ta\\tb\\n\t\\N\t[1.5]\n1\ta\\tb\\n\t\\N\t[1.5]\n");
    }

    @Test
    @Tag("slow")
    void doctorAltersATableOnlyWithFix() throws Exception {
        db.execute(CREATE);
        String before = definition();

        assertThat(sluice("doctor").endsWith(1).out()).contains("unsafe: ", "ALTER TABLE", "Add --fix");
        assertThat(sluice("doctor", "--cluster", "main").endsWith(1).out())
                .contains("`t` ON CLUSTER 'main' ADD COLUMN");
        assertThat(definition()).isEqualTo(before);
        assertThat(sluice("doctor", "t", "--fix").endsWith(0).out()).contains("fixed: ", "Inserts are safe to retry.");
        assertThat(definition()).contains("_sluice_batch", "deduplication_window");
    }

    @Test
    @Tag("slow")
    void commandsShareAStateFoldersEngineOrStartIt() throws Exception {
        url = null;
        write("in", lines(1, 3));
        Child engine = sluice("engine", "--port", "0", "--http-port", "0").awaitErr("ready");
        try (var embedded = ClickHouse.connect(engine.out().strip())) {
            embedded.execute(CREATE);
            sluice("load", "in", "--table", "t", "--fix").endsWith(0);
            assertThat(embedded.query("SELECT count() FROM t").one(Long.class)).isEqualTo(3);
        }
        engine.terminate().endsWith(0);

        assertThat(sluice("query", "SELECT sum(id) FROM t").endsWith(0).out()).isEqualTo("6\n");
        assertThat(Engine.runningUrl(dir.resolve("sluice-data/engine"))).isEmpty();
    }

    @Test
    @Tag("slow")
    void theDemoAddsUp() throws Exception {
        assertThat(sluice("demo", "--seconds", "2").endsWith(0).out())
                .contains("SIGKILL", "status page is at http://127.0.0.1:")
                .containsPattern("stored +[1-9]")
                .containsPattern("dead-lettered +[1-9]")
                .containsPattern("duplicated +0\n +lost +0\n");
        assertThat(dir).isDirectoryNotContaining("glob:**/sluice-*");
    }

    private String definition() {
        return db.query("SHOW CREATE TABLE t").one(String.class);
    }
}
