package dev.sluice.client;

import dev.sluice.client.ConnectionException.Kind;
import dev.sluice.client.proof.Evidence;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;

/** Starts a statement again, up to {@code limit} times, where its connection failed and no harm can come of it. */
record Retries(int limit) {
    static final Retries NONE = new Retries(0);

    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    /**
     * Calls {@code attempt} with 0, 1 and so on. The cancellation is left armed if that succeeds.
     *
     * @param repeatable whether the statement may be started again even after it was sent
     */
    <T> T run(boolean repeatable, Cancellation cancellation, IntFunction<T> attempt) {
        for (int retry = 0; ; retry++) {
            cancellation.arm();
            try {
                // The first retry is at once, since most often a pooled socket had been closed.
                if (retry > 1) cancellation.await(new CountDownLatch(1), pause(retry));
                cancellation.check();
                return attempt.apply(retry);
            } catch (RuntimeException | Error e) {
                cancellation.disarm();
                if (retry == limit || !isWorthRetrying(e, repeatable, retry)) throw e;
            }
        }
    }

    private static boolean isWorthRetrying(Throwable failure, boolean repeatable, int retry) {
        return switch (failure) {
            case ConnectionException lost -> lost.kind() == Kind.BROKEN && (repeatable || !lost.wasSent());
            // The server has not yet noticed that the last try's connection is gone.
            case ServerException refusal -> refusal.code() == Evidence.QUERY_ID_RUNNING && repeatable && retry > 0;
            default -> false;
        };
    }

    private static Duration pause(int retry) {
        long millis = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(retry - 2, 10));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis, millis * 3 / 2));
    }
}
