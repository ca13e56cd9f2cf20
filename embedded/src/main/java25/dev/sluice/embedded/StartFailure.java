package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds in ClickHouse's output why it did not start. Its console prints an error and goes on, so nothing else tells. */
final class StartFailure {
    /** The console's errors begin a line; the logger's, which need not be fatal, follow a time. */
    private static final Pattern CONSOLE_ERROR = Pattern.compile("(?m)^Code: \\d+\\. (?:DB::\\w+: )?(.*)\\n");

    private static final Pattern LISTEN_ERROR =
            Pattern.compile("Listen \\[.*?]:(\\d+) failed: .*Net Exception: ([^:]+)");

    private StartFailure() {}

    static Optional<String> find(Path log) throws IOException {
        var error = CONSOLE_ERROR.matcher(new String(Files.readAllBytes(log), UTF_8));
        if (!error.find()) {
            return Optional.empty();
        }
        var listen = LISTEN_ERROR.matcher(error.group(1));
        return Optional.of(
                listen.find() ? "cannot listen on port " + listen.group(1) + ": " + listen.group(2) : error.group(1));
    }
}
