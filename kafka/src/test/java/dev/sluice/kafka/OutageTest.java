package dev.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.Engine;
import dev.sluice.pipeline.source.ReassignedException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.MemberDescription;
import org.junit.jupiter.api.Test;

/** Outages of ClickHouse and of the broker. */
class OutageTest extends OnKafka {
    @Test
    void theAnnouncementDoesNotGrowHoweverManyTriesFail() throws Exception {
        db.execute(
                "CREATE TABLE copy (id UInt32) ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 1000");
        db.execute("ALTER TABLE copy ADD CONSTRAINT broken CHECK id != 7");
        db.execute("CREATE MATERIALIZED VIEW view TO copy AS SELECT id FROM t");
        createTopic(2);
        produce(0, 20, 2);
        List<Integer> lengths = new CopyOnWriteArrayList<>();
        Worker worker = worker().inBatchesOf(20)
                .saving((source, checkpoints) -> {
                    source.save(checkpoints);
                    lengths.add(checkpoints.getFirst().announcement().length());
                    // This spares the test the pauses between tries.
                    if (lengths.size() % 3 == 0 && lengths.size() < 30) throw new ReassignedException("try again");
                })
                .start();
        await(() -> lengths.size() >= 30 || lag() == 0);
        db.execute("ALTER TABLE copy DROP CONSTRAINT broken");
        awaitRows(20, worker);

        assertThat(lengths).hasSizeGreaterThan(30).allMatch(length -> length < 500);
        assertStoredOnce(20);
    }

    @Test
    void aWorkerStaysInItsGroupWhileClickHouseIsDown(Engine engine) throws Exception {
        createTopic(2);
        produce(0, 10, 2);
        Worker worker =
                worker(quick(options(), Map.of("max.poll.interval.ms", "3000"))).start();
        awaitRows(10, worker);
        List<String> members = members();
        engine.kill();
        try {
            produce(10, 20_000, 2);
            await(() -> worker.summary().pausedBecause() != null);
            Thread.sleep(7000);
            assertThat(members()).hasSize(1).isEqualTo(members);
        } finally {
            engine.restart();
        }
        awaitRows(20_000, worker);
        assertStoredOnce(20_000);
    }

    private List<String> members() throws Exception {
        return admin.describeConsumerGroups(List.of(group)).all().get().get(group).members().stream()
                .map(MemberDescription::consumerId)
                .toList();
    }

    @Test
    void aBrokerThatDiesBeforeTheAcknowledgementIsAPause() throws Exception {
        createTopic(2);
        produce(0, 10, 2);
        var killed = new AtomicBoolean();
        Worker worker = worker().inBatchesOf(10)
                .saving((source, checkpoints) -> {
                    if (!Worker.announces(checkpoints) && !killed.getAndSet(true)) broker.kill();
                    source.save(checkpoints);
                })
                .start();
        try {
            await(() -> worker.summary().pausedBecause() != null);
            assertThat(worker.summary().pausedBecause()).contains("Kafka at " + broker.servers());
        } finally {
            broker.restart();
        }
        produce(10, 20, 2);
        awaitRows(20, worker);

        assertThat(worker.stop().pausedBecause()).isNull();
        assertStoredOnce(20);
    }
}
