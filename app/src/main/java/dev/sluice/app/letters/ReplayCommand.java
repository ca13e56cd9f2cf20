package dev.sluice.app.letters;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.app.cli.Failures;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.Status;
import dev.sluice.app.cli.Terminal;
import dev.sluice.app.config.Config;
import dev.sluice.app.config.KafkaConfig;
import dev.sluice.app.config.PipelineConfig;
import dev.sluice.app.load.LoadOptions;
import dev.sluice.app.load.LoadReport;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClickHouseException;
import dev.sluice.client.sql.TableName;
import dev.sluice.gateway.delivery.SenderLetters;
import dev.sluice.kafka.KafkaEnvelopes;
import dev.sluice.pipeline.GaveUpException;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.Summary;
import dev.sluice.pipeline.letters.Filter;
import dev.sluice.pipeline.letters.Letters;
import dev.sluice.pipeline.letters.Origin;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.TableException;
import dev.sluice.tables.UnknownTableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = {
            "Store dead letters in their tables, once each, and remove them. If it is interrupted, run it again.",
            "A pipeline's are decoded as its configuration now says, and a load's by its options and those given here."
        })
final class ReplayCommand implements Callable<Integer> {
    private static final String PASSWORD_VARIABLE = "SLUICE_SENDER_PASSWORD";

    @Option(
            names = "--sender",
            paramLabel = "USER",
            description =
                    "Replay this gateway user's inserts in its name. Its password is in " + PASSWORD_VARIABLE + ".")
    @Nullable
    String sender;

    @Option(
            names = "--unsure",
            description = "Also those that may be in the table already, which can double their rows.")
    boolean unsure;

    @Mixin
    LetterOptions options = new LetterOptions();

    @Mixin
    LoadOptions loadOptions = new LoadOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Filter matching = options.filter();
        Filter chosen = unsure ? matching : matching.unsure(false);
        Duration patience = loadOptions.patience();
        try (Server server = options.open()) {
            server.keepAlive();
            Letters letters = Letters.of(server.db()).orElse(null);
            if (letters == null || letters.count(matching) == 0) {
                System.out.println("There are no such dead letters.");
                return Status.DONE;
            }
            boolean failed = false;
            long failedAgain = 0;
            for (Origin origin : letters.origins(chosen)) {
                try {
                    failedAgain += report(origin, replay(server, letters, origin, chosen, patience));
                } catch (RefusedException
                        | GaveUpException
                        | ClickHouseException
                        | TableException
                        | UnknownTableException e) {
                    Failures.print(nameOf(origin) + ": " + e.getMessage());
                    failed = true;
                }
            }
            long left = reportLeft(unsure ? 0 : letters.count(matching.unsure(true)), "unsure, which need --unsure")
                    + reportLeft(letters.countOversized(chosen), "over 16 MiB, which cannot be stored");
            return failed ? Status.FAILED : failedAgain + left > 0 ? Status.DEAD_LETTERS : Status.DONE;
        }
    }

    private List<Summary> replay(Server server, Letters letters, Origin origin, Filter chosen, Duration patience)
            throws IOException, InterruptedException {
        ClickHouse db = server.db();
        if (!origin.isLoad() && loadOptions.changesDecoding())
            throw new RefusedException("the options for decoding are for a load's letters, and these are not");
        if (origin.isGateway()) return replayAsSender(server, letters, origin, chosen, patience);
        PipelineConfig config = origin.isLoad() ? loadOptions.overThoseOf(origin) : configured(origin, db);
        Pipeline.Builder pipeline = config.builder(db).giveUpAfter(patience);
        KafkaConfig kafka = config.kafka();
        try (var envelopes = kafka != null && config.readsEnvelopes() ? new KafkaEnvelopes(kafka.options()) : null) {
            return letters.replay(origin, chosen, pipeline, envelopes);
        }
    }

    private List<Summary> replayAsSender(
            Server server, Letters letters, Origin origin, Filter chosen, Duration patience)
            throws InterruptedException {
        var inserts = new SenderLetters(origin);
        if (!inserts.user().equals(sender))
            throw new RefusedException(
                    "these inserts need their sender's rights: add --sender %s, with its password in %s"
                            .formatted(inserts.user(), PASSWORD_VARIABLE));
        String password = System.getenv().getOrDefault(PASSWORD_VARIABLE, "");
        try (ClickHouse asSender =
                server.builder().anotherUser(inserts.user(), password).build()) {
            asSender.execute("SELECT 1"); // A wrong password should fail now, and not pause a batch.
            return letters.replay(
                    origin, chosen, inserts.pipeline(server.db(), asSender).giveUpAfter(patience), null);
        }
    }

    private PipelineConfig configured(Origin origin, ClickHouse db) throws IOException {
        Path file = requireNonNullElse(options.config, Path.of("sluice.yaml"));
        if (Files.notExists(file)) throw new RefusedException("name the pipeline's configuration with --config");
        PipelineConfig pipeline = Config.read(file, System.getenv()).pipelines().stream()
                .filter(each -> each.name().equals(origin.pipeline()))
                .findFirst()
                .orElseThrow(() -> new RefusedException(file + " has no such pipeline"));
        String database = db.query("SELECT currentDatabase()").one(String.class);
        if (!in(database, pipeline.table()).equals(in(database, TableName.parse(origin.table()))))
            throw new RefusedException(
                    "its letters are for %s, but it now writes to %s".formatted(origin.table(), pipeline.table()));
        return pipeline;
    }

    private static TableName in(String database, TableName table) {
        return table.database().isEmpty() ? new TableName(database, table.table()) : table;
    }

    private static String nameOf(Origin origin) {
        return origin.isGateway() ? origin.pipeline() + ", " + new SenderLetters(origin).group() : origin.pipeline();
    }

    /** Returns how many failed again. */
    private static long report(Origin origin, List<Summary> runs) {
        long failedAgain = runs.stream().mapToLong(Summary::deadLetters).sum();
        System.out.println(Terminal.oneLine("%s: stored %s in %s; %s failed again."
                .formatted(
                        nameOf(origin),
                        Terminal.count(runs.stream().mapToLong(Summary::rows).sum(), "row"),
                        origin.table(),
                        Terminal.count(failedAgain, "message"))));
        if (runs.stream().allMatch(run -> run.batches() == 0))
            System.out.println("An interrupted replay had stored these letters already; they are now removed.");
        runs.forEach(LoadReport::printWarnings);
        System.out.flush();
        return failedAgain;
    }

    private static long reportLeft(long count, String which) {
        if (count > 0) System.out.println("Left as they are: " + count + " " + which + ".");
        return count;
    }
}
