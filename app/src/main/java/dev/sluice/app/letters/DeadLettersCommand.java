package dev.sluice.app.letters;

import static java.util.stream.Collectors.joining;

import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.Status;
import dev.sluice.app.cli.Terminal;
import dev.sluice.pipeline.DeadLetter;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.pipeline.letters.Filter;
import dev.sluice.pipeline.letters.Letters;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Work with the messages that were set aside.",
        subcommands = {DeadLettersCommand.ListCommand.class, ReplayCommand.class, DeadLettersCommand.DropCommand.class})
public final class DeadLettersCommand {
    @Command(
            name = "list",
            description = "Print the newest dead letters: time, pipeline, position, reason and message.")
    static final class ListCommand implements Callable<Integer> {
        private static final int SHOWN_MESSAGE_BYTES = 1000;

        @Option(names = "--limit", paramLabel = "N", description = "How many. Default: 100.")
        int limit = 100;

        @Option(names = "--unsure", description = "Only those that may be in the table too.")
        boolean unsure;

        @Mixin
        LetterOptions options = new LetterOptions();

        @Override
        public Integer call() throws IOException {
            if (limit < 1) throw new IllegalArgumentException("--limit must be at least 1");
            Filter filter = unsure ? options.filter().unsure(true) : options.filter();
            try (Server server = options.open()) {
                List<DeadLetter> letters = Letters.of(server.db())
                        .map(all -> all.newest(filter, limit, SHOWN_MESSAGE_BYTES))
                        .orElse(List.of());
                for (DeadLetter letter : letters) {
                    Stream<String> fields = Stream.of(
                            letter.at().toString(),
                            letter.pipeline(),
                            letter.position(),
                            letter.reason(),
                            letter.message().strip().replaceAll("\\r?\\n", "\\\\n"));
                    System.out.println(fields.map(Terminal::oneLine).collect(joining("\t")));
                }
                System.out.flush();
                if (letters.isEmpty())
                    System.err.println(
                            filter.equals(Filter.ALL)
                                    ? "There are no dead letters."
                                    : "There are no such dead letters.");
                if (letters.size() == limit)
                    System.err.println("These are the newest " + limit + "; the table " + DeadLetters.TABLE
                            + " has all of them, whole.");
            }
            return Status.DONE;
        }
    }

    @Command(name = "drop", description = "Remove dead letters for good.")
    static final class DropCommand implements Callable<Integer> {
        @Option(names = "--all", description = "Needed if there is no filter.")
        boolean all;

        @Option(names = "--unsure", description = "Also those that may be in the table too, and may not.")
        boolean unsure;

        @Mixin
        LetterOptions options = new LetterOptions();

        @Override
        public Integer call() throws IOException {
            Filter matching = options.filter();
            if (matching.equals(Filter.ALL) && !all)
                throw new IllegalArgumentException("give a filter such as --pipeline, or --all");
            try (Server server = options.open()) {
                Optional<Letters> letters = Letters.of(server.db());
                long dropped = letters.map(each -> each.drop(unsure ? matching : matching.unsure(false)))
                        .orElse(0L);
                System.out.println("Dropped " + Terminal.count(dropped, "dead letter") + ".");
                long left =
                        letters.map(each -> each.count(matching.unsure(true))).orElse(0L);
                if (left > 0) System.out.println("Left as they are: " + left + " unsure, which need --unsure.");
            }
            return Status.DONE;
        }
    }
}
