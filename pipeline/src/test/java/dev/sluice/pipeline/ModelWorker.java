package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.source.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/** One life of a worker: the real cutter, delivery and settlement, on a single thread, before the model of the server. */
final class ModelWorker implements AutoCloseable {
    private final Source source;
    private final MemoryBudget budget;
    private final Deque<Shipment> ahead = new ArrayDeque<>();
    private final Batches batches;
    final Delivery delivery;

    /** {@code step} is called wherever a fault can strike, and throws it. */
    ModelWorker(Scenario scenario, Source source, Runnable step) {
        this.source = source;
        // With a tiny budget, every pause drops its batch and reads it again.
        budget = new MemoryBudget(scenario.random.nextInt(4) == 0 ? 1 : 1 << 30);
        batches = new Batches(source, Decoding.json(Map.of(), false), budget, () -> ahead.forEach(Shipment::dropBatch));
        ModelServer server = scenario.server;
        Pauses pauses = () -> failure -> server.tick();
        delivery = new Delivery(
                source,
                () -> new ModelTarget(server, step),
                server.describe(),
                batches,
                Guarantee.EXACTLY_ONCE,
                Duration.ofSeconds(1),
                pauses,
                scenario.tally);
    }

    /** Reads to the source's end, with up to two batches decoded ahead. */
    void deliverFrom(Map<String, Long> offsets) throws InterruptedException {
        try {
            source.seek(offsets);
            var cutter = new Cutter(source, batches, new BatchLimits(9, 1 << 20, Duration.ofHours(1)), offsets);
            while (!source.isExhausted() || !ahead.isEmpty()) {
                if (!source.isExhausted() && ahead.size() < 2 && !budget.isTight())
                    ahead.addAll(cutter.cut(delivery.table(), () -> false));
                else if (!ahead.isEmpty()) delivery.deliver(ahead.poll());
            }
        } catch (IOException e) {
            throw new AssertionError("reading never fails here", e);
        } finally {
            ahead.forEach(Shipment::dropBatch);
            ahead.clear();
        }
    }

    @Override
    public void close() {
        batches.dropSpare();
        assertThat(budget.used()).as("memory held after a worker has ended").isZero();
    }
}
