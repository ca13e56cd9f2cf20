package dev.sluice.app;

import static java.util.stream.Collectors.joining;

import dev.sluice.pipeline.DeadLetter;
import dev.sluice.pipeline.DeadLetters;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Work with the messages that were set aside.",
        subcommands = DeadLettersCommand.ListCommand.class)
final class DeadLettersCommand {
    @Command(
            name = "list",
            description = "Print the newest dead letters: time, pipeline, position, reason and message.")
    static final class ListCommand implements Callable<Integer> {
        private static final int SHOWN_MESSAGE_BYTES = 1000;

        @Option(names = "--limit", paramLabel = "N", description = "How many. Default: 100.")
        int limit = 100;

        @Mixin
        ServerOptions serverOptions = new ServerOptions();

        @Override
        public Integer call() throws IOException {
            if (limit < 1) throw new IllegalArgumentException("--limit must be at least 1");
            try (Server server = serverOptions.open()) {
                List<DeadLetter> letters = DeadLetters.newest(server.db(), limit, SHOWN_MESSAGE_BYTES);
                for (DeadLetter letter : letters) {
                    Stream<String> fields = Stream.of(
                            letter.at().toString(),
                            letter.pipeline(),
                            letter.position(),
                            letter.reason(),
                            letter.message());
                    System.out.println(fields.map(Terminal::oneLine).collect(joining("\t")));
                }
                System.out.flush();
                if (letters.isEmpty()) System.err.println("There are no dead letters.");
                if (letters.size() == limit)
                    System.err.println("These are the newest " + limit + "; the table " + DeadLetters.TABLE
                            + " has all of them, whole.");
            }
            return Status.DONE;
        }
    }
}
