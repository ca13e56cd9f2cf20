package dev.sluice.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.app.cli.Failures;
import dev.sluice.app.cli.Shutdown;
import dev.sluice.app.cli.Status;
import dev.sluice.app.demo.DemoCommand;
import dev.sluice.app.letters.DeadLettersCommand;
import dev.sluice.app.load.ImportDumpsCommand;
import dev.sluice.app.load.LoadCommand;
import dev.sluice.app.manage.DoctorCommand;
import dev.sluice.app.manage.ExportCommand;
import dev.sluice.app.manage.RollupCommand;
import dev.sluice.app.manage.TiersCommand;
import dev.sluice.app.manage.UpdateCommand;
import dev.sluice.app.run.InitCommand;
import dev.sluice.app.run.RunCommand;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
@Command(
        name = "sluice",
        description = "Loads rows from a queue into ClickHouse in large batches, exactly once.",
        footer = {"", "Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but with dead letters."})
public final class Sluice {
    private static final Map<String, Supplier<Object>> COMMANDS = new LinkedHashMap<>();

    static {
        COMMANDS.put("demo", DemoCommand::new);
        COMMANDS.put("init", InitCommand::new);
        COMMANDS.put("engine", EngineCommand::new);
        COMMANDS.put("query", QueryCommand::new);
        COMMANDS.put("load", LoadCommand::new);
        COMMANDS.put("run", RunCommand::new);
        COMMANDS.put("doctor", DoctorCommand::new);
        COMMANDS.put("update", UpdateCommand::new);
        COMMANDS.put("rollup", RollupCommand::new);
        COMMANDS.put("tiers", TiersCommand::new);
        COMMANDS.put("export", ExportCommand::new);
        COMMANDS.put("import-dumps", ImportDumpsCommand::new);
        COMMANDS.put("dead-letters", DeadLettersCommand::new);
        COMMANDS.put("completion", CompletionCommand::new);
    }

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Print the version.")
    boolean version;

    private Sluice() {}

    public static void main(String[] args) {
        System.setOut(new PrintStream(
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 64 << 10), false, UTF_8));
        int status = commandLine(args).execute(args.length == 0 ? new String[] {"--help"} : args);
        System.out.flush();
        Shutdown.exit(status);
    }

    static CommandLine commandLine(String... args) {
        var commandLine = new CommandLine(new Sluice());
        commandLine
                .getCommandSpec()
                .version("sluice " + Sluice.class.getPackage().getImplementationVersion());
        // Reading a command's annotations takes time, so only the one that is asked for is read.
        boolean named = args.length > 0 && COMMANDS.containsKey(args[0]);
        COMMANDS.forEach((name, command) -> {
            if (!named || name.equals(args[0])) commandLine.addSubcommand(name, command.get());
        });
        return Examples.addTo(commandLine)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((failure, _) -> wrongUsage(failure))
                .setExecutionExceptionHandler((failure, _, _) -> Failures.report(failure));
    }

    private static int wrongUsage(ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        String problem = failure instanceof UnmatchedArgumentException unmatched
                        && !unmatched.isUnknownOption()
                        && !command.getSubcommands().isEmpty()
                ? "Unknown command: '" + unmatched.getUnmatched().getFirst() + "'"
                : failure.getMessage();
        Failures.print(problem + " (see " + command.getCommandSpec().qualifiedName() + " --help)");
        return Status.WRONG_USAGE;
    }
}
