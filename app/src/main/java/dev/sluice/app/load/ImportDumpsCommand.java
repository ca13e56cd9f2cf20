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
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Load the dumps that clickhouse-bulk left. Each is loaded once, however often this is run.")
public final class ImportDumpsCommand implements Callable<Integer> {
    @Parameters(paramLabel = "DIR", description = "The folder of .dmp files. They are left as they are.")
    Path dir = Path.of("");

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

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
            for (Dump dump : dumps) load(dump, inserts, server.login());
            System.out.println("Loaded " + Terminal.count(loaded, "dump") + "; " + before
                    + " had been loaded before, and " + failed + " failed.");
            if (loaded > 0)
                System.out.println(
                        "clickhouse-bulk also dumps a batch that timed out, so ClickHouse may have had some of these rows already.");
            return failed > 0 ? Status.FAILED : Status.DONE;
        }
    }

    private void load(Dump dump, Inserts inserts, Login anonymous) throws IOException {
        try {
            if (dump.submit(inserts, anonymous).join().duplicate()) before++;
            else loaded++;
        } catch (CompletionException e) {
            failed++;
            RuntimeException failure = Inserts.failure(e);
            String kind = failure instanceof NotQueueableException ? ": only ClickHouse itself can take it: " : ": ";
            Failures.print(dump.name() + kind + requireNonNull(failure.getMessage()));
        }
    }
}
