package dev.sluice.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.app.demo.Worker;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.DeadLetter;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LoadCommandTest extends CommandFixture {
    @Test
    void reportsRowsDeadLettersAndUnknownFields() throws Exception {
        write("in.jsonl", "{\"id\":1,\"colour\":\"red\"}\n{\"id\":\n{\"id\":2,\"colour\":1}\n");

        Child load = load().endsWith(3);
        assertThat(load.out())
                .contains("Loaded 2 rows into", "with 1 dead letter.", "Unknown fields, left out: colour (2)");
        assertThat(load.err()).isEmpty();
        assertStoredOnce(2);

        assertThat(sluice("dead-letters", "list").endsWith(0).out())
                .matches("\\S+\tt\tin.jsonl:2\t[^\t]+\t\\{\"id\":\n");
    }

    @Test
    void storesAFileOnceUnlessToldOtherwise() throws Exception {
        write("in.jsonl", lines(1, 2));
        load().endsWith(0);

        assertThat(load().endsWith(0).out()).contains("already loaded", "nothing was stored");
        write("in.jsonl", lines(1, 3));
        load().failsWith(1, "in.jsonl has changed since it was loaded", "--again");
        assertStoredOnce(2);

        load("--again").endsWith(0);
        assertThat(ids()).containsExactly(1L, 1L, 2L, 2L, 3L);
    }

    @Test
    void refusesAnUnsafeTableAndFixesItOnRequest() throws Exception {
        write("in.jsonl", lines(1, 2));
        load().endsWith(0);
        db.execute(CREATE);

        load().failsWith(1, "would store a retried batch twice", "sluice doctor --fix");
        assertThat(load("--fix").endsWith(0).err()).contains("fixed: ", "ALTER TABLE");
        assertStoredOnce(2);
    }

    @Test
    void resumesAfterAKill(Engine engine, TestDatabase database) throws Exception {
        write("in.jsonl", "{\"id\":-1}\n" + lines(1, 50_000));
        try (var proxy = FaultProxy.to(engine.port())) {
            Child first = load("--batch-rows", "50", "--url", database.url(proxy));
            first.await(() -> !ids().isEmpty());
            proxy.inject(Fault.STALL, Direction.TO_CLIENT, 0);
            first.await(proxy::fired).close();
        }
        assertThat(ids()).hasSizeBetween(1, 49_999);

        Child second = load().endsWith(3);
        assertThat(second.err()).contains("Resuming");
        assertThat(second.out()).contains("with 1 dead letter.");
        assertStoredOnce(50_000);
        assertThat(deadLetters()).extracting(DeadLetter::position).containsExactly("in.jsonl:1");
    }

    @Test
    @Tag("slow")
    void storesAnArchiveOnceThroughManyKills() throws Exception {
        try (var out = new GZIPOutputStream(Files.newOutputStream(dir.resolve("in.gz")))) {
            out.write(lines(1, 100_000).getBytes(UTF_8));
        }
        var random = new Random(1);
        for (int kill = 0; kill < 8; kill++) {
            int before = ids().size();
            try (Child load = sluice("load", "in.gz", "--table", "t", "--batch-rows", "100")) {
                load.await(() -> ids().size() > before + 100);
                Thread.sleep(random.nextInt(30));
            }
        }
        sluice("load", "in.gz", "--table", "t").endsWith(0);
        assertStoredOnce(100_000);
    }

    @Test
    @Tag("slow")
    void showsItsProgressGivesUpAndResumes() throws Exception {
        db.execute("CREATE MATERIALIZED VIEW v ENGINE = Null AS SELECT throwIf(id = 3, 'not now') AS x FROM t");
        write("in.jsonl", lines(1, 4));
        ProcessBuilder watched =
                Worker.sluice("load", "in.jsonl", "--table", "t", "--batch-rows", "2", "--give-up-after", "1s");
        watched.command().add(1, "-Dsluice.terminal=true");

        assertThat(start(watched).endsWith(1).err())
                .containsPattern("\\[[#-]+] +\\d+%  \\d rows?  ")
                .contains("sluice: gave up waiting", "not now", "the same command goes on");
        db.execute("DROP VIEW v");
        load().endsWith(0);
        assertStoredOnce(4);
    }

    @Test
    void followsItsRulesForColumns() throws Exception {
        db.execute("ALTER TABLE t ADD COLUMN day Date, ADD COLUMN at DateTime('UTC')");
        write("in.jsonl", "{\"bet\":{\"n\":1},\"day\":\"03/04/2025\",\"at\":60}\n{\"bet\":{\"n\":2},\"other\":1}\n");

        load("--column", "id=bet.n", "--format", "day=dd/MM/yyyy", "--unit", "at=seconds", "--unknown-fields", "reject")
                .endsWith(3);
        assertThat(db.query("SELECT concat(id, ' ', day, ' ', at) FROM t").list(String.class))
                .containsExactly("1 2025-04-03 1970-01-01 00:01:00");
    }

    @Test
    @Tag("slow")
    void deliversAStreamAsItComesAndKeepsWhatItQueued() throws Exception {
        Child first = sluice("load", "-", "--table", "t");
        send(first.in(), lines(1, 2));
        first.await(() -> ids().size() == 2);
        db.execute("CREATE MATERIALIZED VIEW v ENGINE = Null AS SELECT throwIf(id = 3) AS x FROM t");
        send(first.in(), lines(3, 4));
        first.awaitErr("paused").close();
        db.execute("DROP VIEW v");

        Child second = sluice("load", "-", "--table", "t");
        send(second.in(), lines(5, 5));
        second.in().close();
        assertThat(second.endsWith(0).err()).contains("First delivering 2 messages");
        assertStoredOnce(5);
    }

    @Test
    @Tag("slow")
    void neverAdvisesToRepeatAStream() throws Exception {
        db.execute("CREATE MATERIALIZED VIEW v ENGINE = Null AS SELECT throwIf(id = 1) AS x FROM t");
        Child load = sluice("load", "-", "--table", "t", "--give-up-after", "100ms");
        send(load.in(), lines(1, 1));

        assertThat(load.endsWith(1).err()).contains("what was queued is kept").doesNotContain("the same command");
    }

    private Child load(String... options) throws Exception {
        ProcessBuilder command = Worker.sluice("load", "in.jsonl", "--table", "t");
        command.command().addAll(List.of(options));
        return start(command);
    }

    private static void send(OutputStream in, String text) throws Exception {
        in.write(text.getBytes(UTF_8));
        in.flush();
    }
}
