package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.Engine;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.state.FileLoad;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.pipeline.state.QueueSource;
import dev.sluice.pipeline.state.StateFolder;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Table;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * State folders as earlier versions left them. Add one for each new format, and never change one.
 *
 * <p>In each, the queue {@code events} took the ids 0 to 11 in two requests; 0 to 3 are delivered, and 4 to 7 are announced.
 * Of a file with the ids 12 to 15, two are loaded.
 */
class StoredStateTest extends OnServer {
    /** An announcement depends on the server's time zone, which is otherwise the machine's. */
    private static Engine inUtc;

    @BeforeAll
    static void startEngine(@TempDir Path dir) {
        inUtc = Engine.builder(dir).timeZone("UTC").start();
    }

    @AfterAll
    static void stopEngine() {
        inUtc.close();
    }

    @BeforeEach
    void useIt() {
        db.close();
        db = ClickHouse.connect(inUtc.url());
        db.execute("DROP TABLE IF EXISTS t");
    }

    @ParameterizedTest
    @CsvSource({
        "state-1.db.gz, 51c0ffee-0000-4000-8000-000000000001", // Written by Sluice 0.1.0.
        "state-2.db.gz, 51c0ffee-0000-4000-8000-000000000002",
        "state-3.db.gz, 51c0ffee-0000-4000-8000-000000000003"
    })
    void isDeliveredFromWhereItStood(String fixture, String tableId, @TempDir Path dir) throws Exception {
        try (InputStream in = new GZIPInputStream(getClass().getResourceAsStream("/stored/" + fixture))) {
            Files.copy(in, dir.resolve("sluice.db"));
        }
        Path file = Files.write(dir.resolve("rows.jsonl"), rows(16, 3).subList(12, 16));
        createSafe("UUID '" + tableId + "' " + PARTITIONED);
        db.execute("INSERT INTO t SELECT arrayJoin([0, 1, 2, 3, 12, 13]) AS id, id % 3");
        Table table = new Catalog().describe(db, TableName.parse("t"));

        try (StateFolder state = StateFolder.open(dir);
                LocalQueue queue = state.queue(1 << 20);
                FileLoad load = state.load(file, table, false)) {
            assertThat(queue.backlog()).isEqualTo(Map.of("events", 8L));
            QueueSource events = queue.source("events");
            Checkpoint pending = events.checkpoints().getFirst();
            // One of the batch's table partitions has landed.
            long marker = Announcement.parse(pending.announcement()).attempt().marker();
            db.query("INSERT INTO t SELECT arrayJoin([4, 7]), 1")
                    .setting("insert_deduplication_token", Marker.freshToken(marker))
                    .execute();
            events.save(List.of(movedToThisServer(pending, table)));
            events.end();

            load(events);
            load(load);
        }
        assertThat(ids()).isEqualTo(upTo(16));
        assertThat(deadLetters()).isEmpty();
    }

    private static Checkpoint movedToThisServer(Checkpoint pending, Table table) {
        String[] fields = pending.announcement().split(" ", -1);
        fields[6] = fields[6].replaceFirst(
                "\\w+", Long.toUnsignedString(Hashes.of(table.placement().server()), 36));
        return new Checkpoint(pending.partition(), pending.offset(), String.join(" ", fields));
    }
}
