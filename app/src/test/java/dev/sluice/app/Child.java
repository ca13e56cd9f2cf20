package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** A command in a process of its own, with what it has printed so far. */
final class Child implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Process process;
    private final Path out;
    private final Path err;

    Child(ProcessBuilder command, Path dir) throws IOException {
        out = Files.createTempFile(dir, "out", "");
        err = Files.createTempFile(dir, "err", "");
        process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    String out() throws IOException {
        return Files.readString(out);
    }

    String err() throws IOException {
        return Files.readString(err);
    }

    OutputStream in() {
        return process.getOutputStream();
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    /** Waits for something that the running command is to bring about. */
    Child await(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (boolean alive = true; !condition.call(); alive = process.isAlive()) {
            assertThat(alive && System.nanoTime() - deadline < 0)
                    .as("still hoping, after:%n%s%s", out(), err())
                    .isTrue();
            Thread.sleep(10);
        }
        return this;
    }

    Child awaitErr(String text) throws Exception {
        return await(() -> err().contains(text));
    }

    Child endsWith(int status) throws Exception {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("it ends, after:%n%s", err())
                .isTrue();
        assertThat(process.exitValue())
                .as("the status, after:%n%s%s", out(), err())
                .isEqualTo(status);
        assertThat(err()).doesNotContain("\tat ");
        return this;
    }

    /** Demands that the command prints one line, which has all of {@code parts}, and nothing else. */
    Child failsWith(int status, String... parts) throws Exception {
        endsWith(status);
        assertThat(err()).hasLineCount(1).startsWith("sluice: ").contains(parts);
        assertThat(out()).isEmpty();
        return this;
    }

    /** Sends SIGTERM. */
    Child terminate() {
        handle().destroy();
        return this;
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
