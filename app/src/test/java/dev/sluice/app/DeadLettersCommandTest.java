package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.app.demo.Worker;
import dev.sluice.broker.Broker;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import dev.sluice.pipeline.DeadLetter;
import dev.sluice.pipeline.DeadLetters;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DeadLettersCommandTest extends CommandFixture {
    @Test
    @Tag("slow")
    void aLoadsLettersAreReplayedWithItsOptions() throws Exception {
        db.execute("ALTER TABLE t ADD COLUMN day Date");
        write("in", """
                {"a 100%": 1, "id": 77}
                {"a 100%": 2, "id": 77, "day": "03/04/2025"}
                broken
                """);
        sluice("load", "in", "--table", "t", "--column", "id=a 100%").endsWith(3);

        assertThat(sluice("dead-letters", "replay", "--pipeline", "t", "--format", "day=dd/MM/yyyy")
                        .endsWith(3)
                        .out())
                .contains("stored 1 row in t; 1 message failed again");

        assertStoredOnce(2);
        assertThat(db.query("SELECT toString(max(day)) FROM t").one(String.class))
                .isEqualTo("2025-04-03");
        assertThat(deadLetters()).extracting(DeadLetter::position).containsExactly("in:3");
    }

    @Tag("slow")
    @Test
    void aPipelinesLettersAreReplayedAsConfiguredAndUnsureOnesOnlyOnRequest() throws Exception {
        Child service = run("10ms");
        post(service, BodyPublishers.ofString("{\"n\": 1}\n{\"n\": 2}\n{\"n\": 3}\nbroken"), "key");
        service.await(() -> deadLetters().size() == 4);
        db.query("ALTER TABLE sluice_dead_letters UPDATE unsure = true WHERE position = 'message 3'")
                .setting("mutations_sync", 1)
                .execute();
        write("other.yaml", "pipelines: { events: { table: u } }");
        write("sluice.yaml", "pipelines: { events: { table: t, columns: { id: n } } }");

        assertThat(sluice("dead-letters", "replay", "--config", "other.yaml")
                        .endsWith(1)
                        .err())
                .contains("now writes to u");
        assertThat(sluice("dead-letters", "replay").endsWith(3).out()).contains("1 unsure, which need --unsure");
        assertStoredOnce(2);
        assertThat(sluice("dead-letters", "list", "--unsure", "--since", "1h")
                        .endsWith(0)
                        .out())
                .hasLineCount(1)
                .contains("message 3");

        sluice("dead-letters", "drop").failsWith(2, "--all");
        assertThat(sluice("dead-letters", "drop", "--all").endsWith(0).out()).contains("Dropped 1 dead letter.");
        sluice("dead-letters", "replay", "--unsure").endsWith(0);
        assertStoredOnce(3);
        assertThat(deadLetters()).isEmpty();
    }

    @Tag("slow")
    @Test
    void aSendersInsertsAreReplayedWithItsOwnRights() throws Exception {
        try (Engine own = Engine.builder(dir.resolve("engine"))
                        .user("ann", "pw", "GRANT INSERT ON default.t")
                        .start();
                ClickHouse admin = ClickHouse.connect(own.url());
                HttpClient http = HttpClient.newBuilder()
                        .proxy(HttpClient.Builder.NO_PROXY)
                        .build()) {
            url = own.url();
            admin.execute(
                    "CREATE TABLE t (id UInt32, who String, writer String DEFAULT currentUser(), CONSTRAINT c CHECK id > 1) ENGINE = MergeTree ORDER BY id");
            sluice("doctor", "--fix", "t").endsWith(0);
            int port = Broker.freePort();
            write(
                    "sluice.yaml",
                    "gateway: { listen: '127.0.0.1:%d', forward-to: 'http://127.0.0.1:%d' }"
                            .formatted(port, own.httpPort()));
            assertThat(sluice("run", "--check").endsWith(0).out()).contains("takes a connection");
            Child service = sluice("run").awaitErr("listening on");
            HttpRequest insert = HttpRequest.newBuilder(
                            URI.create("http://127.0.0.1:" + port + "/?user=ann&password=pw&wait_for_async_insert=1"))
                    .POST(BodyPublishers.ofString("INSERT INTO t (who, id) FORMAT CSV\na,1\nb,2\n"))
                    .build();
            assertThat(http.send(insert, BodyHandlers.ofString()).body()).contains("dead letter");
            admin.execute("ALTER TABLE t DROP CONSTRAINT c");

            sluice("dead-letters", "replay").failsWith(1, "--sender ann");
            replayAsAnn("wrong").endsWith(1);
            // A copy of the letter, for a table that only Sluice's own account may write to.
            admin.execute("CREATE TABLE closed AS t");
            admin.execute("""
                    INSERT INTO sluice_dead_letters
                    SELECT * REPLACE ('denied' AS reason, replaceOne(source, '"t"', '"closed"') AS source) FROM sluice_dead_letters""");
            assertThat(replayAsAnn("pw", "--reason", "denied").endsWith(1).err())
                    .contains("Not enough privileges");
            sluice("dead-letters", "drop", "--reason", "denied").endsWith(0);
            assertThat(admin.query("SELECT count() FROM merge('^(t|closed)$')").one(Long.class))
                    .isZero();
            replayAsAnn("pw").endsWith(0);

            assertThat(admin.query("SELECT concat(id, who, ' ', writer) FROM t ORDER BY id")
                            .list(String.class))
                    .containsExactly("1a ann", "2b ann");
            assertThat(DeadLetters.newest(admin, 9, 9)).isEmpty();
            service.terminate().endsWith(0);
        }
    }

    private Child replayAsAnn(String password, String... options) throws IOException {
        ProcessBuilder command = Worker.sluice("dead-letters", "replay", "--sender", "ann", "--give-up-after", "1s");
        command.command().addAll(List.of(options));
        command.environment().put("SLUICE_SENDER_PASSWORD", password);
        return start(command);
    }
}
