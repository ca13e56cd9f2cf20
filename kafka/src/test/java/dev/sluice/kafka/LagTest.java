package dev.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class LagTest extends OnKafka {
    @Test
    void countsWhatIsFetchedButNotYetStored() throws Exception {
        createTopic(2);
        produce(0, 7, 2);
        Worker worker = worker().inBatchesOf(10).start();
        await(() -> worker.lag().equals(OptionalLong.of(7)));

        produce(7, 10, 2);
        await(() -> worker.lag().equals(OptionalLong.of(0)));
        assertStoredOnce(10);
    }

    @Test
    void goesOnGrowingWhileThePipelineIsPausedAndFetchesNothing() throws Exception {
        createTopic(2);
        produce(0, 10, 2);
        Worker worker = worker().start();
        awaitRows(10, worker);
        db.execute("RENAME TABLE t TO away");
        produce(10, 11, 1);
        await(() -> worker.summary().pausedBecause() != null);

        // Far more than a consumer keeps in memory.
        send(IntStream.range(11, 311)
                .mapToObj(id -> new ProducerRecord<>(topic, id % 2, "", row(id) + " ".repeat(100_000)))
                .toList());
        await(() -> worker.lag().equals(OptionalLong.of(301)));
        produce(311, 320, 2);
        await(() -> worker.lag().equals(OptionalLong.of(310)));

        db.execute("RENAME TABLE away TO t");
        await(() -> worker.lag().equals(OptionalLong.of(0)));
        assertThat(ids()).isEqualTo(range(0, 320));
    }
}
