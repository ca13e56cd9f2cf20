package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.source.Checkpoint;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredAnnouncementTest extends OnServer {
    @Test
    void oneThatNamesItsServerAndTableByTheirUuidsAloneIsSettled() throws InterruptedException, IOException {
        createSafe(PARTITIONED);
        var source = ListSource.of(rows(9, 3));
        crashAfterLanding(source);
        db.execute("ALTER TABLE t DROP PARTITION 1");
        Checkpoint pending = source.checkpoints().getFirst();
        String[] fields = pending.announcement().split(" ", -1);
        fields[6] = hashOf("SELECT toString(serverUUID())") + ","
                + hashOf("SELECT toString(uuid) FROM system.tables WHERE database = currentDatabase() AND name = 't'")
                + ","
                + fields[6].split(",", 3)[2];
        source.save(List.of(new Checkpoint(pending.partition(), pending.offset(), String.join(" ", fields))));

        assertThat(load(source).deadLetters()).isZero();
        assertThat(ids()).isEqualTo(upTo(9));
    }

    private String hashOf(String sql) {
        return Long.toUnsignedString(Hashes.of(db.query(sql).one(String.class)), 36);
    }
}
