package dev.sluice.app.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.app.cli.Failures;
import dev.sluice.app.cli.LocalState;
import dev.sluice.app.cli.Logs;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Status;
import dev.sluice.app.cli.Terminal;
import dev.sluice.app.config.Config;
import dev.sluice.app.config.GatewayConfig;
import dev.sluice.gateway.delivery.Dump;
import dev.sluice.gateway.delivery.InsertOptions;
import dev.sluice.gateway.delivery.Inserts;
import dev.sluice.gateway.dialect.Login;
import dev.sluice.gateway.dialect.NotQueueableException;
import dev.sluice.pipeline.BatchLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Load the dumps that clickhouse-bulk left. Each is loaded once, however often this is run.")
public final class ImportDumpsCommand implements Callable<Integer> {
    /** So many dumps are queued while the first of them is delivered. They then share batches. */
    private static final int AHEAD = 32;

    @Parameters(paramLabel = "DIR", description = "The folder of .dmp files. They are left as they are.")
    Path dir = Path.of("");

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    private record Queued(Dump dump, boolean duplicate, CompletableFuture<Void> arrival) {}

    private final Deque<Queued> underWay = new ArrayDeque<>();
    private int loaded;
    private int before;
    private int failed;

    @Override
    public Integer call() throws IOException {
        Logs.warningsOnly();
        List<Dump> dumps = Dump.in(dir);
        // Each dump is a batch already.
        BatchLimits usual = InsertOptions.DEFAULT.batch();
        var options = new InsertOptions(
                new BatchLimits(usual.rows(), usual.bytes(), Duration.ZERO),
                InsertOptions.DEFAULT.tokensKept(),
                System.getenv(GatewayConfig.KEY_VARIABLE));
        try (var local = LocalState.open(serverOptions.state(), Config.DEFAULT_QUEUE_BYTES);
                Server server = serverOptions.open();
                var inserts = new Inserts(local.folder(), local.queue(), server::builder, options)) {
            server.db().execute("SELECT 1"); // Nobody would deliver what was queued for a server that is down.
            for (Dump dump : dumps) {
                queue(dump, inserts, server.login());
                if (underWay.size() == AHEAD) await(underWay.remove());
            }
            underWay.forEach(this::await);
            System.out.println("Loaded " + Terminal.count(loaded, "dump") + "; " + before
                    + " had been loaded before, and " + failed + " failed.");
            if (loaded > 0)
                System.out.println(
                        "clickhouse-bulk also dumps a batch that timed out, so ClickHouse may have had some of these rows already.");
            return failed > 0 ? Status.FAILED : Status.DONE;
        }
    }

    private void queue(Dump dump, Inserts inserts, Login anonymous) throws IOException {
        try {
            Inserts.Accepted accepted = dump.submit(inserts, anonymous).join();
            underWay.add(new Queued(dump, accepted.duplicate(), inserts.arrival(accepted)));
        } catch (CompletionException e) {
            fail(dump, e);
        }
    }

    private void await(Queued queued) {
        try {
            queued.arrival.join();
            if (queued.duplicate) before++;
            else loaded++;
        } catch (CompletionException e) {
            fail(queued.dump, e);
        }
    }

    private void fail(Dump dump, CompletionException cause) {
        failed++;
        RuntimeException failure = Inserts.failure(cause);
        String kind = failure instanceof NotQueueableException ? ": only ClickHouse itself can take it: " : ": ";
        Failures.print(dump.name() + kind + requireNonNull(failure.getMessage()));
    }
}
