package dev.sluice.embedded;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/**
 * For JUnit tests that need a server which may not be installed. Such a test is skipped with a line on standard error, or
 * fails if {@code SLUICE_REQUIRE_SERVERS} is 1.
 */
public final class OtherServers {
    private OtherServers() {}

    /**
     * The server's program, from the first of these folders that has it, or else from the PATH.
     *
     * @param server what to call it in the message
     */
    public static Path require(String server, String program, Path... folders) {
        Stream<Path> onPath = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(Path::of);
        Optional<Path> found = Stream.concat(Stream.of(folders), onPath)
                .map(folder -> folder.resolve(program))
                .filter(Files::isExecutable)
                .findFirst();
        if (found.isPresent()) return found.get();
        String problem = "%s needs %s, and %s is not on the PATH".formatted(runningTest(), server, program);
        if ("1".equals(System.getenv("SLUICE_REQUIRE_SERVERS"))) return Assertions.fail(problem);
        // ./check gathers the lines that begin so.
        System.err.println("Skipped: " + problem);
        return Assumptions.abort(problem);
    }

    private static String runningTest() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .filter(name -> name.endsWith("Test"))
                        .findFirst())
                .orElse("a test");
    }
}
