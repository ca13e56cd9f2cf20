package dev.sluice.pipeline;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tries again at once, then after waits that double, until the pipeline is stopped or has waited long enough. */
final class GrowingPauses implements Pauses {
    private static final long FIRST_MILLIS = 25;
    private static final long LONGEST_MILLIS = 5000;

    private final CountDownLatch stop;
    private final @Nullable Duration giveUpAfter;
    private final Tally tally;

    GrowingPauses(CountDownLatch stop, @Nullable Duration giveUpAfter, Tally tally) {
        this.stop = stop;
        this.giveUpAfter = giveUpAfter;
        this.tally = tally;
    }

    @Override
    public Backoff start() {
        return new Backoff() {
            private long firstFailure;
            private long millis;
            private String reason = "";

            @Override
            public void end() {
                if (millis > 0) tally.resumed(reason);
            }

            @Override
            public void await(Exception failure) throws InterruptedException {
                if (millis == 0) {
                    firstFailure = System.nanoTime();
                    millis = FIRST_MILLIS;
                    return;
                }
                reason = requireNonNullElse(failure.getMessage(), failure.toString());
                tally.paused(reason);
                long left = giveUpAfter == null
                        ? Long.MAX_VALUE
                        : giveUpAfter
                                .minusNanos(System.nanoTime() - firstFailure)
                                .toMillis();
                if (left <= 0) throw new GaveUpException("gave up waiting: " + reason, failure);
                // Jitter keeps many pipelines from all coming back at once.
                long wait = Math.min(left, ThreadLocalRandom.current().nextLong(millis / 2, millis));
                if (stop.await(wait, TimeUnit.MILLISECONDS))
                    throw new GaveUpException("stopped while paused: " + reason, failure);
                millis = Math.min(LONGEST_MILLIS, 2 * millis);
            }
        };
    }
}
