package dev.sluice.app.load;

import dev.sluice.app.cli.Terminal;
import dev.sluice.pipeline.Summary;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One line on standard error that shows how a load goes, if a person is watching. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final String CLEAR_LINE = "\r\033[K";

    private final Supplier<Summary> summary;
    private final Supplier<OptionalDouble> fraction;
    private final long started = System.nanoTime();
    private final Thread painter =
            Thread.ofPlatform().daemon().name("sluice-progress").unstarted(this::paint);
    private final CountDownLatch done = new CountDownLatch(1);

    private ProgressBar(Supplier<Summary> summary, Supplier<OptionalDouble> fraction) {
        this.summary = summary;
        this.fraction = fraction;
    }

    static ProgressBar start(Supplier<Summary> summary, Supplier<OptionalDouble> fraction) {
        var bar = new ProgressBar(summary, fraction);
        if (Terminal.isInteractive()) bar.painter.start();
        return bar;
    }

    static String line(Summary now, OptionalDouble done, Duration elapsed) {
        int filled = (int) (done.orElse(0) * WIDTH);
        String bar = done.isEmpty()
                ? ""
                : String.format(Locale.ROOT, "[%s%s] %3d%%  ", "#".repeat(filled), "-".repeat(WIDTH - filled), (int)
                        (done.getAsDouble() * 100));
        String pace = now.pausedBecause() != null
                ? "paused"
                : Terminal.count(now.rows() * 1000 / Math.max(1, elapsed.toMillis()), "row") + "/s";
        return bar + Terminal.count(now.rows(), "row") + "  " + pace;
    }

    private void paint() {
        try {
            while (!done.await(200, TimeUnit.MILLISECONDS)) {
                System.err.print(CLEAR_LINE
                        + line(summary.get(), fraction.get(), Duration.ofNanos(System.nanoTime() - started)) + "\r");
            }
            System.err.print(CLEAR_LINE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() throws InterruptedException {
        done.countDown();
        painter.join();
    }
}
