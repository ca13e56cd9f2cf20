package dev.sluice.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.ClickHouseException;
import dev.sluice.client.ServerException;
import dev.sluice.embedded.EngineException;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.TableException;
import dev.sluice.tables.UnknownTableException;
import dev.sluice.tables.rollup.RollupException;
import dev.sluice.tables.sync.SyncException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.regex.Pattern;

/** Turns a failure into one line for its reader. Only a fault in Sluice itself gets a stack trace. */
public final class Failures {
    static final String PREFIX = "sluice: ";

    private static final int MAX_LENGTH = 1000;
    private static final int KEPT_END = 200;
    private static final int AUTHENTICATION_FAILED = 516;
    private static final Pattern URL_PASSWORD = Pattern.compile("(://[^:/\\s]*:).*@");

    private Failures() {}

    /** Prints the failure, and returns the exit status. */
    public static int report(Exception failure) {
        switch (failure) {
            case ServerException e
            when e.code() == AUTHENTICATION_FAILED ->
                print("ClickHouse refused the login: "
                        + message(e).lines().findFirst().orElse(""));
            case NoSuchFileException e -> print(e.getFile() + ": no such file");
            case AccessDeniedException e -> print(e.getFile() + ": permission denied");
            case FileAlreadyExistsException e -> print(e.getFile() + ": not a folder");
            case UncheckedIOException e -> report(requireNonNull(e.getCause()));
            case ClickHouseException _,
                    RefusedException _,
                    UnknownTableException _,
                    TableException _,
                    EngineException _,
                    RollupException _,
                    SyncException _,
                    IOException _,
                    IllegalArgumentException _ -> print(message(failure));
            default -> failure.printStackTrace(System.err);
        }
        return failure instanceof IllegalArgumentException ? Status.WRONG_USAGE : Status.FAILED;
    }

    public static void print(String message) {
        String line = Terminal.oneLine(URL_PASSWORD.matcher(message).replaceAll("$1...@"));
        // The end often says what to do.
        if (line.length() > MAX_LENGTH)
            line = line.substring(0, MAX_LENGTH - KEPT_END) + " ... " + line.substring(line.length() - KEPT_END);
        System.err.println(PREFIX + line);
    }

    private static String message(Exception failure) {
        return requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
