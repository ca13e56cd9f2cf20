package dev.sluice.pipeline;

import dev.sluice.pipeline.source.ReassignedException;
import dev.sluice.pipeline.source.Source;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A pipeline's work for as long as its source keeps the same partitions: settle what is announced, then decode and deliver. */
final class Shift {
    private final Source source;
    private final Batches batches;
    private final Delivery delivery;
    private final Handoff handoff;
    private final Pauses pauses;
    private final CountDownLatch stop;
    private volatile @Nullable Throwable decodingFailure;

    Shift(Source source, Batches batches, Delivery delivery, Handoff handoff, Pauses pauses, CountDownLatch stop) {
        this.source = source;
        this.batches = batches;
        this.delivery = delivery;
        this.handoff = handoff;
        this.pauses = pauses;
        this.stop = stop;
    }

    /** Returns whether the pipeline is done, and false if the partitions have changed hands. */
    boolean work(String name, BatchLimits limits) throws InterruptedException {
        try {
            Map<String, Long> offsets = delivery.recover(pauses.retry(source::checkpoints));
            Cutter cutter = pauses.retry(() -> {
                source.seek(offsets);
                return new Cutter(source, batches, limits, offsets);
            });
            deliverFrom(cutter, name);
            return true;
        } catch (ReassignedException e) {
            return isStopping();
        } finally {
            batches.dropSpare();
        }
    }

    private void deliverFrom(Cutter cutter, String name) throws InterruptedException {
        handoff.open();
        // Decoding never blocks under load, so it would keep a carrier from the virtual threads.
        Thread decoder = Thread.ofPlatform().daemon().name("sluice-" + name).start(() -> decode(cutter));
        try {
            for (Shipment shipment = handoff.take(); shipment != null; shipment = handoff.take())
                delivery.deliver(shipment);
        } catch (InterruptedException | RuntimeException | Error e) {
            // After a reassignment the decoder hears of it from the source. Otherwise it may be waiting in a pause.
            if (!(e instanceof ReassignedException)) stop.countDown();
            throw e;
        } finally {
            handoff.close();
            decoder.join();
            handoff.clear();
        }
        switch (decodingFailure) {
            case null -> {}
            case RuntimeException e -> throw e;
            case Throwable other -> throw new IllegalStateException("decoding failed: " + other, other);
        }
    }

    private void decode(Cutter cutter) {
        try {
            while (!isStopping()
                    && !cutter.isExhausted()
                    && handoff.put(pauses.retry(() -> cutter.cut(delivery.table(), this::isStopping)))) {}
        } catch (InterruptedException | RuntimeException | Error e) {
            decodingFailure = e;
        } finally {
            cutter.release();
            handoff.close();
        }
    }

    private boolean isStopping() {
        return stop.getCount() == 0;
    }
}
