package dev.sluice.app.load;

import dev.sluice.app.cli.ClusterOption;
import dev.sluice.app.cli.Logs;
import dev.sluice.app.cli.Mending;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Status;
import dev.sluice.app.cli.Terminal;
import dev.sluice.app.config.Config;
import dev.sluice.app.config.PipelineConfig;
import dev.sluice.app.config.Values;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.pipeline.GaveUpException;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.Summary;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.source.Source;
import dev.sluice.pipeline.state.FileLoad;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.pipeline.state.StateFolder;
import dev.sluice.tables.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Load a file of JSON into a table, exactly once. If it is interrupted, run it again.")
public final class LoadCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "JSON Lines: plain, .gz or .zst. With -, standard input.")
    String file = "";

    @Option(names = "--table", required = true, paramLabel = "TABLE", description = "The table, or database.table.")
    String tableName = "";

    @Option(names = "--again", description = "Load the file even though it was loaded before, or has changed since.")
    boolean again;

    @Option(names = "--fix", description = "First make the table safe to retry, as doctor --fix does.")
    boolean fix;

    @Option(
            names = "--create",
            description = "If there is no such table, make one with the columns that ClickHouse infers from the file.")
    boolean create;

    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Mixin
    LoadOptions options = new LoadOptions();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    private final LoadReport report = new LoadReport();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Logs.warningsOnly();
        boolean standardInput = file.equals("-");
        // All of a file is there already, so only its size should cut a batch.
        PipelineConfig config = options.config(
                Values.at("--table", () -> TableName.parse(tableName)),
                standardInput ? BatchLimits.DEFAULT.maxWait() : Duration.ofHours(1));
        Duration patience = options.patience();
        if (!standardInput && Files.notExists(Path.of(file))) throw new NoSuchFileException(file);
        if (create
                && (standardInput
                        || !cluster.name.isEmpty()
                        || !config.columns().isEmpty()))
            throw new IllegalArgumentException("--create needs a file, and no --cluster, --column, --format or --unit");
        try (StateFolder state = StateFolder.open(serverOptions.state());
                Server server = serverOptions.open()) {
            server.keepAlive();
            if (create) InferredTable.createIfMissing(server.db(), config.table(), Path.of(file));
            if (fix) Mending.makeRetriesSafe(cluster.doctor(server.db()), List.of(config.table()), System.err);
            Pipeline pipeline =
                    config.builder(server.db()).giveUpAfter(patience).build();
            Table table = pipeline.check();
            return standardInput
                    ? loadStandardInput(state, pipeline, table)
                    : loadFile(state, server.db(), pipeline, table);
        } catch (GaveUpException e) {
            String next = standardInput
                    ? "what was queued is kept for the next load - into this table, and the rest of the input was not taken"
                    : "nothing is lost, and the same command goes on from here";
            throw new RefusedException(e.getMessage() + "; " + next, e);
        }
    }

    private int loadFile(StateFolder state, ClickHouse db, Pipeline pipeline, Table table)
            throws IOException, InterruptedException {
        try (FileLoad load = state.load(Path.of(file), table, again)) {
            if (load.wasFinished()) {
                System.out.println(Terminal.oneLine(file) + " is already loaded into " + table.name()
                        + ", so nothing was stored. --again loads it a second time.");
                return Status.DONE;
            }
            Checkpoint start = load.checkpoints().getFirst();
            if (start.offset() > 0 || !start.announcement().isEmpty()) {
                System.err.println("Resuming the interrupted load."
                        + (again ? " --again starts afresh only after a finished one." : ""));
            } else {
                var opening = new OpeningCheck(file, pipeline.dryRun(table));
                load.preview(opening::isStillOpen);
                opening.end();
            }
            Summary summary = deliver(pipeline, load, () -> OptionalDouble.of(load.progress()));
            // Those of an interrupted run count too, since that run could not report them.
            long deadLetters = DeadLetters.count(db, load.partition());
            load.finish();
            return report.print(table, summary, deadLetters);
        }
    }

    private int loadStandardInput(StateFolder state, Pipeline pipeline, Table table)
            throws IOException, InterruptedException {
        String name = "stdin:" + table.name();
        try (LocalQueue queue = state.queue(Config.DEFAULT_QUEUE_BYTES)) {
            long left = queue.backlog().getOrDefault(name, 0L);
            if (left > 0)
                System.err.println("First delivering " + Terminal.count(left, "message")
                        + " that an earlier load left in the queue.");
            var opening = new OpeningCheck("standard input", pipeline.dryRun(table));
            CompletableFuture<Void> fed =
                    new InputFeeder(System.in, queue, name, opening, serverOptions.state()).start();
            Summary summary = deliver(pipeline, queue.source(name), OptionalDouble::empty);
            try {
                fed.join();
            } catch (CompletionException e) {
                if (summary.batches() > 0) report.print(table, summary, summary.deadLetters());
                if (e.getCause() instanceof IOException unread) throw unread;
                throw e.getCause() instanceof RuntimeException refusal ? refusal : e;
            }
            return report.print(table, summary, summary.deadLetters());
        }
    }

    private static Summary deliver(Pipeline pipeline, Source source, Supplier<OptionalDouble> fraction)
            throws InterruptedException {
        try (var _ = ProgressBar.start(pipeline::summary, fraction)) {
            return pipeline.run(source);
        }
    }
}
