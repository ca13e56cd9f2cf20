package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Child processes. */
public final class Processes {
    private Processes() {}

    /** The command that a user would type. */
    public static ProcessBuilder sluice(String... arguments) {
        return new ProcessBuilder(Stream.concat(Stream.of(System.getProperty("sluice.launcher")), Stream.of(arguments))
                .toList());
    }

    /** A program of this JDK. */
    public static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    public static String output(String... command) throws IOException, InterruptedException {
        return output(new ProcessBuilder(command), 0);
    }

    /** Runs the command to its end, which must have this status. */
    public static String output(ProcessBuilder command, int status) throws IOException, InterruptedException {
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != status)
            throw new IOException(
                    "%s ended with %d: %s".formatted(command.command().getFirst(), process.exitValue(), output));
        return output;
    }
}
