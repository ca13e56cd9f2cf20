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

    @Test
    void oneWithoutTheServersCountOfPartsIsResent() throws InterruptedException, IOException {
        db.execute("CREATE TABLE t " + PARTITIONED);
        db.execute("CREATE TABLE copy (id UInt32, CONSTRAINT c CHECK id != 1) ENGINE = MergeTree ORDER BY id");
        db.execute("CREATE MATERIALIZED VIEW v TO copy AS SELECT id FROM t");
        fix();
        var source = ListSource.of(rows(9, 3));
        crashWhenTheFirstTryHasFailed(source);
        db.execute("ALTER TABLE copy DROP CONSTRAINT c");
        Checkpoint pending = source.checkpoints().getFirst();
        String stored = pending.announcement().replaceFirst(",\\w+$", "");
        assertThat(Announcement.parse(stored).attempt().windows().written()).isEmpty();
        source.save(List.of(new Checkpoint(pending.partition(), pending.offset(), stored)));

        assertThat(load(source).unverifiedViews()).isEmpty();
        assertThat(ids()).isEqualTo(upTo(9));
        assertThat(number("SELECT count() FROM copy")).isEqualTo(9);
    }

    private String hashOf(String sql) {
        return Long.toUnsignedString(Hashes.of(db.query(sql).one(String.class)), 36);
    }
}
