package dev.sluice.app.demo;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code sluice run} as a child process, by default with one pipeline into {@code bets}. */
public final class Worker implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofSeconds(60);

    private final ProcessBuilder command;
    private final Path log;
    private final int port;
    private final int adminPort;
    private Process process;

    /** Starts a worker that keeps its configuration, its state and its log in {@code dir}. */
    public Worker(Path dir, String url, Duration batchWait) throws IOException {
        this(dir, url, "{ table: bets, batch: { wait: " + batchWait.toMillis() + "ms } }");
    }

    /** Starts one whose pipeline is this YAML. */
    public Worker(Path dir, String url, String pipeline) throws IOException {
        this(dir, url, "pipelines:\n  bets:\n" + pipeline.indent(4), Worker::sluice);
    }

    /**
     * Starts one with any configuration.
     *
     * @param yaml follows the line of {@code gateway.listen}, so it may go on with that section
     * @param launcher makes the command from its arguments
     */
    public Worker(Path dir, String url, String yaml, Function<String[], ProcessBuilder> launcher) throws IOException {
        try (var probe = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
                var adminProbe = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
            adminPort = adminProbe.getLocalPort();
        }
        Path config = Files.writeString(
                dir.resolve("sluice.yaml"),
                "admin:\n  listen: 127.0.0.1:" + adminPort + "\ngateway:\n  listen: 127.0.0.1:" + port + "\n" + yaml);
        log = dir.resolve("worker.log");
        command = launcher.apply(new String[] {
                    "run", config.toString(), "--state", dir.resolve("state").toString()
                })
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        command.environment().put("SLUICE_URL", url);
        process = command.start();
    }

    /** The command that runs Sluice in a new JVM, from this one's classes. */
    public static ProcessBuilder sluice(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> jvm = List.of(
                java,
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.sluice.app.Sluice");
        return new ProcessBuilder(
                Stream.concat(jvm.stream(), Stream.of(arguments)).toArray(String[]::new));
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + port + "/pipelines/bets");
    }

    public URI statusPage() {
        return URI.create("http://127.0.0.1:" + adminPort + "/");
    }

    public long pid() {
        return process.pid();
    }

    /** Waits until the worker listens. */
    public void awaitReady() throws IOException, InterruptedException {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (process.isAlive() && System.nanoTime() - deadline < 0) {
            try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return;
            } catch (IOException e) {
                Thread.sleep(20);
            }
        }
        throw failure("did not start");
    }

    public void checkAlive() throws IOException {
        if (!process.isAlive()) throw failure("ended by itself");
    }

    /** Sends SIGKILL, and starts another worker on the same state folder. */
    public void killAndRestart() throws IOException, InterruptedException {
        checkAlive();
        process.destroyForcibly().waitFor();
        process = command.start();
    }

    /** Sends SIGTERM, and waits for the worker to deliver what it has queued. */
    public void stop() throws IOException, InterruptedException {
        process.destroy();
        if (process.waitFor() != 0) throw failure("did not stop cleanly");
    }

    private IOException failure(String what) throws IOException {
        return new IOException("the worker " + what + ": " + String.join(" | ", lastLines(3)));
    }

    /** The end of its log. */
    public List<String> lastLines(int count) throws IOException {
        List<String> lines = Files.readAllLines(log);
        return lines.subList(Math.max(0, lines.size() - count), lines.size());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
