package dev.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.source.RefusedException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Offsets that are missing, or mean something else now, never lead to a silent jump or a silent reload. */
class OffsetsTest extends OnKafka {
    private final TopicPartition first = new TopicPartition(topic, 0);

    @BeforeEach
    void loadTenRows() throws Exception {
        createTopic(1);
        produce(0, 10, 1);
        loadUntil(10);
    }

    @Test
    void recordsThatRetentionTookAreNamedAndSkippedOnlyOnRequest() throws Exception {
        produce(10, 30, 1);
        admin.deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(25)))
                .all()
                .get();
        assertThat(worker().start().failure())
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("offsets 10 to 24 of " + topic + "/0 were deleted");
        assertStoredOnce(10);

        awaitRows(15, worker(options().withSkipDeleted(true)).start());
        assertThat(ids()).hasSize(15).endsWith(9, 25, 26, 27, 28, 29);
    }

    @Test
    void aPendingBatchThatRetentionTookIsNamedToo() throws Exception {
        produce(10, 20, 1);
        crashAfterLanding(10);
        db.execute("DELETE FROM t WHERE id >= 10 AND p = 1");
        admin.deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(15)))
                .all()
                .get();
        assertThat(worker().start().failure()).hasMessageContaining("offsets 10 to 14 of " + topic + "/0 were deleted");
    }

    @Test
    void lostOffsetsStopThePipelineUntilSomeoneSetsThem() throws Exception {
        admin.deleteConsumerGroups(List.of(group)).all().get();
        produce(10, 15, 1);
        assertThat(worker().start().failure())
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("expired or were deleted", "--reset-offsets");
        assertStoredOnce(10);

        resetTo(10);
        loadUntil(15);
        assertStoredOnce(15);
    }

    @Test
    void anotherGroupDoesNotLoadTheTopicAgain() {
        assertThat(worker(KafkaOptions.of(broker.servers(), "renamed", topic))
                        .start()
                        .failure())
                .hasMessageContaining("the group " + group + " has loaded it into this table");
        assertStoredOnce(10);
    }

    @Test
    void anotherTableDoesNotTakeOverTheGroup() {
        createTable("u");
        assertThat(worker().into("u").start().failure()).hasMessageContaining("into another table");
    }

    @Test
    void aResetIsADeliberateReplay() throws Exception {
        resetTo(8);
        loadUntil(12);
        assertThat(ids()).hasSize(12).endsWith(7, 8, 8, 9, 9);
    }

    @Test
    void anOffsetBeyondTheLogIsNamed() throws Exception {
        resetTo(50);
        assertThat(worker().start().failure()).hasMessageContaining("offset 50 of " + topic + "/0");
    }

    @ParameterizedTest
    @CsvSource({"false, 4", "true, 4", "true, 30"})
    void aTopicThatIsMadeAgainIsReadFromItsBeginning(boolean whileRunning, int records) throws Exception {
        Worker worker = worker();
        if (whileRunning) {
            worker.start();
            await(() -> !admin.describeConsumerGroups(List.of(group))
                    .all()
                    .get()
                    .get(group)
                    .members()
                    .isEmpty());
            Thread.sleep(300);
        }
        admin.deleteTopics(List.of(topic)).all().get();
        createTopic(1);
        try (var producer = producer(Map.of())) {
            for (int id = 10; id < 10 + records; id++)
                producer.send(new ProducerRecord<>(topic, row(id))).get();
        }
        awaitRows(10 + records, whileRunning ? worker : worker.start());
        assertStoredOnce(10 + records);
    }

    private void resetTo(long offset) throws Exception {
        admin.alterConsumerGroupOffsets(group, Map.of(first, new OffsetAndMetadata(offset)))
                .all()
                .get();
    }
}
