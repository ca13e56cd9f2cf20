package dev.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches whose partitions change hands. */
class RebalanceTest extends OnKafka {
    @Test
    void workersJoinAndLeaveUnderLoad() throws Exception {
        createTopic(8);
        Deque<Worker> workers = new ArrayDeque<>(List.of(worker().start()));
        int sent = 0;
        for (int round = 0; round < 4; round++) {
            Worker newcomer = worker().start();
            workers.add(newcomer);
            while (newcomer.summary().rows() == 0) {
                produce(sent, sent + 40, 8);
                sent += 40;
                Thread.sleep(10);
            }
            if (round % 2 == 1) workers.remove().stop();
        }
        awaitRows(sent, workers.toArray(Worker[]::new));
        assertStoredOnce(sent);
    }

    @Test
    void twoOwnersEachSettleTheirShareOfAPendingBatch() throws Exception {
        leaveABatchStoredInPart();
        Worker one = worker().onlyWithAShareOf(2).start();
        Worker other = worker().onlyWithAShareOf(2).start();
        awaitRows(48, one, other);

        assertThat(List.of(one.stop().rows(), other.stop().rows())).containsOnly(24L);
        assertStoredOnce(48);
    }

    @Test
    void aBatchThatIsHalfRepairedGoesToAThirdWorker() throws Exception {
        leaveABatchStoredInPart();
        Worker idle = worker().onlyWithAShareOf(3).start();
        worker().onlyWithAShareOf(2).crashingBeforeAcknowledging().start().awaitCrash();
        idle.stop();
        forgetQueryLog();
        overflowWindow();
        assertThat(ids()).hasSize(40);

        loadUntil(48);
        assertStoredOnce(48);
    }

    /** One batch of four source partitions, each of which has rows for the table partition that was not committed. */
    private void leaveABatchStoredInPart() throws Exception {
        createTopic(4);
        produce(0, 48, 4);
        crashAfterLanding(48);
        db.execute("ALTER TABLE t DROP PARTITION 1");
        overflowWindow();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitIsStoredForOnlySomePartitions(boolean announcement) throws Exception {
        createTopic(4);
        produce(0, 48, 4);
        worker().inBatchesOf(48)
                .saving((source, checkpoints) -> {
                    boolean fails = Worker.announces(checkpoints) == announcement;
                    source.save(fails ? checkpoints.subList(0, 2) : checkpoints);
                    if (fails) throw new Worker.Crash();
                })
                .start()
                .awaitCrash();
        forgetQueryLog();
        overflowWindow();

        loadUntil(48);
        assertStoredOnce(48);
    }

    @Test
    void aWorkerThatStallsJustBeforeSendingIsFenced() throws Exception {
        createTopic(2);
        produce(0, 30, 2);
        var stalled = new CompletableFuture<Void>();
        var wake = new CompletableFuture<Void>();
        Worker sleeper = worker().inBatchesOf(30)
                .with(builder -> builder.insertTimeLimit(Duration.ofSeconds(12)))
                .saving((source, checkpoints) -> {
                    source.save(checkpoints);
                    if (stalled.complete(null)) wake.join();
                })
                .start();
        stalled.join();
        Worker other = worker().start();
        await(() -> other.summary().rows() == 15);
        overflowWindow();
        wake.complete(null);

        awaitRows(30, sleeper, other);
        sleeper.stop();
        assertStoredOnce(30);
    }

    @Test
    void aThousandPartitionsAreAnnouncedAndSettled() throws Exception {
        createTopic(1000);
        produce(0, 3000, 1000);
        crashAfterLanding(3000);
        db.execute("ALTER TABLE t DROP PARTITION 1");
        assertThat(committed().values())
                .hasSize(1000)
                .allMatch(commit -> commit.metadata().contains("FIRST"));

        loadUntil(3000);
        assertStoredOnce(3000);
    }
}
