package dev.sluice.gateway.delivery;

import dev.sluice.client.ClickHouseException;
import dev.sluice.client.Queries;
import dev.sluice.gateway.dialect.Refusal;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.state.LocalQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Tells those who wait what became of their requests. It asks the queue and the dead letters, and not the pipelines, so it
 * also knows of a request that an earlier run took.
 */
final class Arrivals implements AutoCloseable {
    /** ClickHouse's own default for {@code wait_for_async_insert_timeout}. */
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private static final Duration POLL = Duration.ofMillis(20);
    private static final int TIMEOUT_EXCEEDED = 159;
    private static final int UNKNOWN_STATUS_OF_INSERT = 319;

    private record Waiter(long offset, long deadline, CompletableFuture<Void> answer) {}

    private final LocalQueue queue;
    private final Queries own;
    private final BlockingQueue<Waiter> added = new LinkedBlockingQueue<>();
    private final Thread watcher;

    Arrivals(LocalQueue queue, Queries own) {
        this.queue = queue;
        this.own = own;
        watcher = Thread.ofVirtual().name("sluice-arrivals").start(this::watch);
    }

    /** Completes once the request at this offset is in its table, or fails with a {@link Refusal}. */
    CompletableFuture<Void> await(long offset) {
        var waiter = new Waiter(offset, System.nanoTime() + LIMIT.toNanos(), new CompletableFuture<>());
        added.add(waiter);
        return waiter.answer;
    }

    private void watch() {
        List<Waiter> waiting = new ArrayList<>();
        try {
            while (true) {
                if (waiting.isEmpty()) waiting.add(added.take());
                Thread.sleep(POLL);
                added.drainTo(waiting);
                answerDelivered(waiting);
                waiting.stream()
                        .filter(waiter -> System.nanoTime() - waiter.deadline > 0)
                        .forEach(Arrivals::giveUp);
                waiting.removeIf(waiter -> waiter.answer.isDone());
            }
        } catch (InterruptedException e) {
            added.drainTo(waiting);
            waiting.forEach(Arrivals::giveUp);
        }
    }

    private void answerDelivered(List<Waiter> waiting) throws InterruptedException {
        try {
            List<Range> queued = queue.undelivered();
            List<Waiter> delivered = waiting.stream()
                    .filter(waiter ->
                            queued.stream().noneMatch(range -> range.contains(range.partition(), waiter.offset)))
                    .toList();
            if (delivered.isEmpty()) return;
            Map<Long, String> reasons = DeadLetters.reasonsAt(
                    own, delivered.stream().map(Waiter::offset).toList());
            for (Waiter waiter : delivered) {
                String reason = reasons.get(waiter.offset);
                if (reason == null) waiter.answer.complete(null);
                else waiter.answer.completeExceptionally(refusal(reason));
            }
        } catch (IOException | ClickHouseException e) {
            Thread.sleep(POLL.multipliedBy(10));
        }
    }

    private static Refusal refusal(String reason) {
        String text = "the request is a dead letter: " + reason;
        return reason.startsWith("unsure") ? new Refusal(500, UNKNOWN_STATUS_OF_INSERT, text) : Refusal.badData(text);
    }

    private static void giveUp(Waiter waiter) {
        waiter.answer.completeExceptionally(
                new Refusal(
                        500,
                        TIMEOUT_EXCEEDED,
                        "the rows are not known to be in ClickHouse yet, but they are queued, and Sluice delivers them while it runs"));
    }

    @Override
    public void close() {
        watcher.interrupt();
    }
}
