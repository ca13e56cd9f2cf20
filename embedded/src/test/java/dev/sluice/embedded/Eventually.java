package dev.sluice.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Callable;

final class Eventually {
    private Eventually() {}

    static void holds(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("the wait until " + what)
                    .isLessThan(Duration.ofSeconds(30));
            Thread.sleep(10);
        }
    }
}
