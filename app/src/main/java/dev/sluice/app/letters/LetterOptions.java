package dev.sluice.app.letters;

import dev.sluice.app.cli.Logs;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.config.Config;
import dev.sluice.app.config.Values;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.letters.Filter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which dead letters a command is about, and where they are. */
final class LetterOptions {
    @Option(names = "--pipeline", paramLabel = "NAME", description = "Only those of this pipeline.")
    @Nullable
    String pipeline;

    @Option(names = "--table", paramLabel = "TABLE", description = "Only those for this table.")
    @Nullable
    String table;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Only those whose reason contains this.")
    @Nullable
    String reason;

    @Option(names = "--position", paramLabel = "POSITION", description = "Only those at this position.")
    @Nullable
    String position;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Only those from this time on: an age such as 2h, or 2026-12-10T18:30:00Z.")
    @Nullable
    String since;

    @Option(names = "--before", paramLabel = "TIME", description = "Only those from before this time.")
    @Nullable
    String before;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The configuration whose ClickHouse, state folder and pipelines to use.")
    @Nullable
    Path config;

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    Filter filter() {
        Filter filter = Filter.ALL;
        if (pipeline != null) filter = filter.pipeline(pipeline);
        if (table != null) filter = filter.table(table(table));
        // An empty one is usually a variable that was not set, and would match everything.
        if (reason != null && reason.isEmpty()) throw new IllegalArgumentException("--reason is empty");
        if (reason != null) filter = filter.reason(reason);
        if (position != null) filter = filter.position(position);
        if (since != null) filter = filter.since(time("--since", since));
        if (before != null) filter = filter.before(time("--before", before));
        return filter;
    }

    private static TableName table(String text) {
        return Values.at("--table", () -> TableName.parse(text));
    }

    private static Instant time(String option, String text) {
        if (!text.contains("-")) return Instant.now().minus(Values.at(option, () -> Values.duration(text)));
        try {
            return OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    option + ": '" + text + "' is not a time with a zone, such as 2026-12-10T18:30:00Z", e);
        }
    }

    Server open() throws IOException {
        Logs.warningsOnly();
        if (config != null) {
            Config read = Config.read(config, System.getenv());
            serverOptions.defaultTo(read.url(), read.state());
        }
        return serverOptions.open();
    }
}
