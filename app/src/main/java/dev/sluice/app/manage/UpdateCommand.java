package dev.sluice.app.manage;

import dev.sluice.app.cli.Failures;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Status;
import dev.sluice.app.cli.Terminal;
import dev.sluice.app.config.Values;
import dev.sluice.client.ClickHouseException;
import dev.sluice.tables.updates.Update;
import dev.sluice.tables.updates.VersionedTable;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Change or delete rows of a ReplacingMergeTree, by inserting new versions.")
public final class UpdateCommand implements Callable<Integer> {
    @Parameters(paramLabel = "TABLE")
    String table = "";

    @Option(
            names = "--where",
            required = true,
            paramLabel = "SQL",
            description = "What a row's latest version must meet.")
    String condition = "";

    @Option(
            names = "--set",
            paramLabel = "COLUMN=VALUE",
            description = "A constant, without quotes. A time may be: now.")
    Map<String, String> constants = new LinkedHashMap<>();

    @Option(
            names = "--compute",
            paramLabel = "COLUMN=SQL",
            description = "An expression over the row's latest version.")
    Map<String, String> expressions = new LinkedHashMap<>();

    @Option(names = "--delete", description = "Mark the rows as deleted.")
    boolean delete;

    @Option(
            names = "--version",
            paramLabel = "N",
            description =
                    "Change only rows below this version, and give them this one. The command can then be repeated.")
    @Nullable
    Long version;

    @Option(names = "--dry-run", description = "Print the SQL, and change nothing.")
    boolean dryRun;

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Override
    public Integer call() throws IOException {
        try (Server server = serverOptions.open()) {
            var versioned = VersionedTable.of(server.db(), table);
            Update update = delete ? versioned.delete(condition) : versioned.update(condition);
            var typed = new TypedText(
                    ZoneId.of(server.db().query("SELECT timezone()").one(String.class)), Instant.now());
            constants.forEach((column, text) -> {
                String type = update.typeOf(column);
                update.set(column, Values.at(column, () -> typed.value(text, type)));
            });
            expressions.forEach(update::compute);
            if (version != null) update.version(version);
            if (dryRun) update.sql().forEach(statement -> System.out.println(statement + ";"));
            else apply(update);
        }
        return Status.DONE;
    }

    private void apply(Update update) {
        try {
            Update.Applied applied = update.apply();
            if (applied.rows() > 0)
                System.out.printf(
                        "%s %s, as version %d.%n",
                        delete ? "Deleted" : "Changed", Terminal.count(applied.rows(), "row"), applied.version());
            if (update.rowsAhead() > 0)
                System.out.printf(
                        "Left %s alone, already at version %d or later.%n",
                        Terminal.count(update.rowsAhead(), "row"), applied.version());
            else if (applied.rows() == 0) System.out.println("No row matches.");
        } catch (ClickHouseException e) {
            update.versionInDoubt()
                    .ifPresent(doubtful ->
                            Failures.print("rows may have changed; repeat this only with --version " + doubtful));
            throw e;
        }
    }
}
