package dev.sluice.kafka;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Offset commits as an earlier version left them in a broker, one a line: partition, offset and metadata. They announce one
 * batch of the ids 0 to 5, from two partitions. Add a file for each new format, and never change one.
 */
class StoredCommitTest extends OnKafka {
    private static final int TOPIC_ID = 1;
    private static final int TOKEN = 4;
    private static final int ORIGIN = 8;

    @Test
    void anAnnouncedBatchIsSettled(@TempDir Path dir) throws Exception {
        // An announcement depends on the server's time zone, which is otherwise the machine's.
        try (Engine inUtc = Engine.builder(dir).timeZone("UTC").start()) {
            db.close();
            url = inUtc.url();
            db = ClickHouse.connect(url);
            settle();
        }
    }

    private void settle() throws Exception {
        createTable("t", "UUID '51c0ffee-0000-4000-8000-000000000003'");
        createTopic(2);
        produce(0, 6, 2);
        // Its commit names this topic and this server, in place of those that are gone.
        crashAfterLanding(6);
        String[] here = committed().values().iterator().next().metadata().split(" ", -1);
        db.execute("TRUNCATE TABLE t");

        Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/stored/commits-1.txt"));
        String token = "";
        for (String line : lines) {
            String[] commit = line.split(" ", 3);
            String[] fields = commit[2].split(" ", -1);
            token = fields[TOKEN];
            fields[TOPIC_ID] = here[TOPIC_ID];
            fields[ORIGIN] = fields[ORIGIN].replaceFirst("\\w+", here[ORIGIN].split(",", -1)[0]);
            commits.put(
                    new TopicPartition(topic, Integer.parseInt(commit[0])),
                    new OffsetAndMetadata(Long.parseLong(commit[1]), String.join(" ", fields)));
        }
        await(() -> succeeds(admin.alterConsumerGroupOffsets(group, commits).all()));
        // One of the batch's table partitions has landed.
        db.query("INSERT INTO t SELECT arrayJoin([1, 4]), 1")
                .setting("insert_deduplication_token", token)
                .execute();
        produce(6, 8, 2);

        loadUntil(8);

        assertStoredOnce(8);
    }
}
