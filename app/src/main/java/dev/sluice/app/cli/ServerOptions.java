package dev.sluice.app.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which ClickHouse and which state folder a command uses. */
public final class ServerOptions {
    public static final Path DEFAULT_STATE = Path.of("sluice-data");

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "clickhouse://user:password@host:9000/database. Default: SLUICE_URL, or else the state folder's embedded engine.")
    @Nullable
    String url;

    @Option(names = "--state", paramLabel = "DIR", description = "The state folder. Default: sluice-data.")
    @Nullable
    Path state;

    /** Takes a configuration's values for the options that were not given. */
    public void defaultTo(@Nullable String configuredUrl, @Nullable Path configuredState) {
        if (url == null) url = configuredUrl;
        if (state == null) state = configuredState;
    }

    public Path state() {
        return requireNonNullElse(state, DEFAULT_STATE);
    }

    public boolean isEmbedded() {
        return url == null && System.getenv("SLUICE_URL") == null;
    }

    public Server open() throws IOException {
        // An empty URL is an error, not a request for the embedded engine: it is usually a variable that was not set.
        String given = url != null ? url : System.getenv("SLUICE_URL");
        return given != null ? new Server(given, null) : Server.embedded(state());
    }
}
