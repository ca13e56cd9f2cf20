package dev.sluice.bench.chaos;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits that end. */
final class Patience {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private Patience() {}

    static void await(String what, BooleanSupplier condition) throws InterruptedException {
        if (!reaches(condition, Duration.ofMillis(1))) throw new IllegalStateException("waited in vain for " + what);
    }

    static boolean reaches(BooleanSupplier condition, Duration interval) throws InterruptedException {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) return false;
            Thread.sleep(interval);
        }
        return true;
    }
}
