package dev.sluice.app;

import dev.sluice.app.cli.Status;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(description = "Print the script that makes bash and zsh complete commands and options.")
final class CompletionCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        System.out.print(AutoComplete.bash("sluice", Sluice.commandLine()));
        return Status.DONE;
    }
}
