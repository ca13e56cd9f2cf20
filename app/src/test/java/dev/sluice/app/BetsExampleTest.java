package dev.sluice.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.app.demo.Worker;
import dev.sluice.embedded.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class BetsExampleTest {
    @Test
    void runsFromStartToEnd(@TempDir Path dir) throws Exception {
        PostgresServer.required();
        // The usual launcher would start a second build.
        String command = Worker.sluice().command().stream().collect(joining("' '", "'", "'"));
        Path launcher = Files.writeString(dir.resolve("sluice"), "#!/bin/sh\nexec " + command + " \"$@\"\n");
        Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
        var script = new ProcessBuilder("../examples/bets/run");
        script.environment().put("SLUICE", launcher.toString());
        script.environment().put("SLUICE_CLASSPATH", System.getProperty("java.class.path"));

        try (var example = new Child(script, dir)) {
            try {
                assertThat(example.endsWith(0).out()).contains("won\t300", "5346 rows equal a GROUP BY");
            } finally {
                example.handle().descendants().forEach(ProcessHandle::destroy);
            }
        }
    }
}
