package dev.sluice.app.cli;

import dev.sluice.app.config.GatewayConfig;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClientBuilder;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.EngineException;
import dev.sluice.gateway.dialect.Login;
import dev.sluice.pipeline.state.StateFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ClickHouse that a command talks to, and the embedded engine if this process had to start it. */
public final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    private final String url;
    private final @Nullable Engine engine;
    private final ClickHouse db;
    private final List<ClickHouse> clients = new ArrayList<>();
    private boolean closed;

    Server(String url, @Nullable Engine engine) {
        this.url = url;
        this.engine = engine;
        db = newClient();
    }

    public static Path engineFolder(Path state) throws IOException {
        return StateFolder.create(state).resolve("engine");
    }

    /** The state folder's engine, which is started unless it runs. */
    static Server embedded(Path state) throws IOException {
        Path dir = engineFolder(state);
        Optional<String> running = Engine.runningUrl(dir);
        if (running.isPresent()) return new Server(running.get(), null);
        try {
            Engine engine = Engine.start(dir);
            return new Server(engine.url(), engine);
        } catch (EngineException e) {
            // Another command may have started it at the same moment.
            return new Server(Engine.runningUrl(dir).orElseThrow(() -> e), null);
        }
    }

    public ClickHouse db() {
        return db;
    }

    /** A client with a pool of its own, so that one pipeline's inserts never wait for another's. */
    public ClickHouse newClient() {
        clients.add(builder().build());
        return clients.getLast();
    }

    public ClientBuilder builder() {
        return ClickHouse.builder(url, Map.of("compression", "auto"));
    }

    public Login login() {
        return GatewayConfig.loginIn(url);
    }

    /** Starts the engine again whenever it dies, if it is this process's own. */
    public void keepAlive() {
        Engine own = engine;
        if (own == null) return;
        Thread.ofPlatform().daemon().name("sluice-engine").start(() -> {
            try {
                do own.waitFor();
                while (restart(own));
            } catch (EngineException e) {
                LOG.error("{}", e.getMessage());
            }
        });
    }

    private synchronized boolean restart(Engine own) {
        if (closed) return false;
        LOG.warn("the embedded engine has ended, and is started again");
        own.restart();
        return true;
    }

    @Override
    public synchronized void close() {
        closed = true;
        clients.forEach(ClickHouse::close);
        if (engine != null) engine.close();
    }
}
