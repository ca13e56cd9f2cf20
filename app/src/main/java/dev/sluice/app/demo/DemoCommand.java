package dev.sluice.app.demo;

import dev.sluice.app.cli.Logs;
import dev.sluice.app.cli.Shutdown;
import dev.sluice.app.cli.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Stream bets into an embedded ClickHouse, kill the worker on the way, and count what was stored.")
public final class DemoCommand implements Callable<Integer> {
    @Option(names = "--seconds", paramLabel = "N", description = "How long to send. Default: 10.")
    int seconds = 10;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (seconds < 1 || seconds > 3600) throw new IllegalArgumentException("--seconds must be from 1 to 3600");
        Logs.warningsOnly();
        Thread main = Thread.currentThread();
        Shutdown.onSignal(main::interrupt);
        try {
            return new Demo(System.out).run(Duration.ofSeconds(seconds)) ? Status.DONE : Status.FAILED;
        } catch (InterruptedException e) {
            return Status.FAILED;
        }
    }
}
