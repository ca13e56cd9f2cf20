package dev.sluice.bench.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.app.demo.Worker;
import dev.sluice.bench.Processes;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

/** {@code sluice run} as a gateway before an engine. */
public record GatewayProcess(Worker worker, Engine engine) implements AutoCloseable {
    /** With its defaults, and started as a user starts it. It also has a pipeline into {@code bets}. */
    public static GatewayProcess launched(Path dir, Engine engine) throws IOException, InterruptedException {
        return start(dir, engine, engine.url(), "pipelines: { bets: { table: bets } }", Processes::sluice);
    }

    /** From this JVM's classes. {@code url} leads to the engine's native port. */
    public static GatewayProcess start(Path dir, Engine engine, String url, Duration batchWait)
            throws IOException, InterruptedException {
        return start(dir, engine, url, "  batch: { wait: " + batchWait.toMillis() + "ms }", Worker::sluice);
    }

    private static GatewayProcess start(
            Path dir, Engine engine, String url, String more, Function<String[], ProcessBuilder> launcher)
            throws IOException, InterruptedException {
        String yaml = "  forward-to: http://127.0.0.1:" + engine.httpPort() + "\n" + more;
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
