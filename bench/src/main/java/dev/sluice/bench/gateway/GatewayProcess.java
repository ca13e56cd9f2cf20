package dev.sluice.bench.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.app.demo.Worker;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code sluice run} as a gateway before an engine. */
public record GatewayProcess(Worker worker, Engine engine) implements AutoCloseable {
    /** With its defaults, and started as a user starts it. */
    public static GatewayProcess launched(Path dir, Engine engine) throws IOException, InterruptedException {
        String launcher = System.getProperty("sluice.launcher");
        return start(
                dir,
                engine,
                engine.url(),
                Duration.ofSeconds(1),
                arguments -> new ProcessBuilder(
                        Stream.concat(Stream.of(launcher), Stream.of(arguments)).toList()));
    }

    /** From this JVM's classes. {@code url} leads to the engine's native port. */
    public static GatewayProcess start(Path dir, Engine engine, String url, Duration batchWait)
            throws IOException, InterruptedException {
        return start(dir, engine, url, batchWait, Worker::sluice);
    }

    private static GatewayProcess start(
            Path dir, Engine engine, String url, Duration batchWait, Function<String[], ProcessBuilder> launcher)
            throws IOException, InterruptedException {
        String yaml = "  forward-to: http://127.0.0.1:%d\n  batch: { wait: %dms }\n"
                .formatted(engine.httpPort(), batchWait.toMillis());
        var process = new GatewayProcess(new Worker(dir, url, yaml, launcher), engine);
        process.worker.awaitReady();
        return process;
    }

    public int port() {
        return worker.endpoint().getPort();
    }

    /** The path and parameters of an insert into {@code bets}. */
    public String insertTarget(String format) {
        return "/?password=" + engine.password() + "&query="
                + URLEncoder.encode("INSERT INTO bets FORMAT " + format, UTF_8);
    }

    public URI resolve(String target) {
        return worker.endpoint().resolve(target);
    }

    @Override
    public void close() {
        worker.close();
    }
}
