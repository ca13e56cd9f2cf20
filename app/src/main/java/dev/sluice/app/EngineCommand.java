package dev.sluice.app;

import dev.sluice.app.cli.Failures;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Shutdown;
import dev.sluice.app.cli.Status;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Run the embedded ClickHouse until it is stopped. Other commands with the same state folder use it.")
final class EngineCommand implements Callable<Integer> {
    @Option(
            names = {"--dir", "--state"},
            paramLabel = "DIR",
            description = "The state folder. Default: sluice-data.")
    Path dir = ServerOptions.DEFAULT_STATE;

    @Option(names = "--port", description = "The native port. Default: 9000.")
    int port = 9000;

    @Option(names = "--http-port", paramLabel = "<port>", description = "The HTTP port. Default: 8123.")
    int httpPort = 8123;

    @Override
    public Integer call() throws IOException {
        if (Math.min(port, httpPort) < 0 || Math.max(port, httpPort) > 0xffff)
            throw new IllegalArgumentException("--port and --http-port must be from 1 to 65535, or 0 for a free one");
        try (Engine engine = Engine.builder(Server.engineFolder(dir))
                .port(port)
                .httpPort(httpPort)
                .start()) {
            var stopped = new AtomicBoolean();
            Shutdown.onSignal(() -> {
                stopped.set(true);
                engine.close();
            });
            System.out.println(engine.url());
            System.out.flush();
            System.err.printf(
                    "ClickHouse is ready on 127.0.0.1: port %d, and %d for HTTP. Ctrl-C stops it.%n",
                    engine.port(), engine.httpPort());
            int status = engine.waitFor();
            if (stopped.get()) return Status.DONE;
            Failures.print("the engine ended with status " + status);
            return Status.FAILED;
        }
    }
}
