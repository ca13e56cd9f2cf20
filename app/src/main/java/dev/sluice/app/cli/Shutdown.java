package dev.sluice.app.cli;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Lets a command finish its work after SIGTERM or Ctrl-C, and still choose its exit status. */
public final class Shutdown {
    private static final Duration GRACE = Duration.ofSeconds(60);
    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

    private Shutdown() {}

    /** Runs {@code stop} on a signal. The process then ends when the command does, or fails after a minute. */
    public static void onSignal(Runnable stop) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (STATUS.isDone()) return;
            stop.run();
            Runtime.getRuntime()
                    .halt(STATUS.completeOnTimeout(Status.FAILED, GRACE.toSeconds(), TimeUnit.SECONDS)
                            .join());
        }));
    }

    public static void exit(int status) {
        STATUS.complete(status);
        System.exit(status);
    }
}
