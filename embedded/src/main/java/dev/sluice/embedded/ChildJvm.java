package dev.sluice.embedded;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The command that runs the child's main class. */
final class ChildJvm {
    private static final int REQUIRED_JAVA = 25;
    private static final Pattern RELEASE_VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d{1,4})");

    private ChildJvm() {}

    static ProcessBuilder command() {
        Path home = javaHome(Runtime.version().feature(), Path.of(System.getProperty("java.home")), System.getenv());
        var command = new ProcessBuilder(
                home.resolve("bin/java").toString(),
                "-Xmx32m", // ClickHouse's memory is not on the heap.
                "-Xss8m", // It runs on the main thread, and expects a native thread's stack.
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath().toString(),
                "dev.sluice.embedded.EngineMain");
        // These are meant for the parent: a second collector or a debugger's port would stop the child from starting.
        command.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        // Otherwise an S3 table without keys makes ClickHouse look for a cloud's metadata service.
        command.environment().putIfAbsent("AWS_EC2_METADATA_DISABLED", "true");
        return command;
    }

    static Path javaHome(int ownVersion, Path ownHome, Map<String, String> environment) {
        if (ownVersion >= REQUIRED_JAVA) {
            return ownHome;
        }
        for (String variable : List.of("SLUICE_JAVA_HOME", "JAVA_HOME")) {
            String home = environment.getOrDefault(variable, "");
            if (!home.isEmpty() && isNewEnough(Path.of(home))) {
                return Path.of(home).toAbsolutePath();
            }
        }
        throw new EngineException(
                "The embedded engine needs Java %d or newer, and this is Java %d: set SLUICE_JAVA_HOME to such a JDK"
                        .formatted(REQUIRED_JAVA, ownVersion));
    }

    private static boolean isNewEnough(Path home) {
        try {
            var version = RELEASE_VERSION.matcher(Files.readString(home.resolve("release")));
            return version.find() && Integer.parseInt(version.group(1)) >= REQUIRED_JAVA;
        } catch (IOException notAJdk) {
            return false;
        }
    }

    /** The folder or jar that this class came from, which holds all that the child needs. */
    private static Path classPath() {
        var location = ChildJvm.class.getProtectionDomain().getCodeSource().getLocation();
        if (!location.getProtocol().equals("file")) {
            throw new EngineException("The embedded engine must be in a plain jar or folder, but is in " + location);
        }
        try {
            return Path.of(location.toURI());
        } catch (URISyntaxException e) {
            throw new EngineException("Cannot use " + location + " as the engine's class path", e);
        }
    }
}
