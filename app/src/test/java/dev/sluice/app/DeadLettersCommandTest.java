package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.DeadLetter;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DeadLettersCommandTest extends CommandFixture {
    @Test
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

        sluice("dead-letters", "replay", "--config", "other.yaml").failsWith(1, "now writes to u");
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
}
