package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.column.Block;
import dev.sluice.client.proof.Ending;
import dev.sluice.client.proof.Evidence;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class EvidenceTest extends ServerFixture {
    private final Instant since = Instant.now();

    @Test
    void anEndingThatIsLoggedLateIsFoundByASecondLook() {
        String id = UUID.randomUUID().toString();
        try (Insert insert = open(id)) {
            var flushes = new AtomicInteger();
            var evidence = new Evidence(sql -> {
                if (sql.startsWith("SYSTEM FLUSH") && flushes.incrementAndGet() == 2) {
                    Block block = insert.sample();
                    block.append(1);
                    insert.send(block);
                    insert.finish();
                }
                return db.query(sql);
            });
            assertThat(evidence.loggedEnding(id, since)).contains(new Ending.Finished());
        }
    }

    @Test
    void aStartWithoutAnEndingProvesNothing() {
        String id = UUID.randomUUID().toString();
        Insert insert = open(id);
        try (insert) {
            assertThat(new Evidence(db::query).loggedEnding(id, since)).isEmpty();
        }
    }

    private Insert open(String id) {
        return db.query("INSERT INTO " + table("n Int32") + " VALUES")
                .id(id)
                .setting("async_insert", 0)
                .openInsert();
    }
}
