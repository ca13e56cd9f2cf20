package dev.sluice.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The one engine of a test JVM. It starts at its first use, and goes with its folder when the JVM ends. */
final class SharedEngine {
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private static @Nullable Engine engine;

    private SharedEngine() {}

    static synchronized Engine running() {
        if (engine == null) {
            engine = start();
        } else if (!engine.isAlive()) {
            engine.restart();
        }
        return engine;
    }

    /** Restarts the engine if a test left it dead, but does not start one that no test has asked for. */
    static synchronized void revive() {
        if (engine != null) {
            running();
        }
    }

    static TestDatabase createDatabase() {
        Engine running = running();
        String name = "test_" + DATABASES.incrementAndGet();
        HttpSql.of(running).run("CREATE DATABASE " + name);
        return new TestDatabase(name, new Endpoint(running.port(), running.httpPort(), running.password()).url(name));
    }

    static void drop(TestDatabase database) {
        // Not SYNC, which would wait for any query that the test left running.
        HttpSql.of(running()).run("DROP DATABASE IF EXISTS " + database.name());
    }

    private static Engine start() {
        try {
            Path folder = Files.createTempDirectory("sluice-engine-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(folder)));
            return Engine.start(folder);
        } catch (IOException e) {
            throw new EngineException("Cannot create a temporary folder for the engine: " + e, e);
        }
    }

    private static synchronized void remove(Path folder) {
        if (engine != null) {
            engine.kill(); // Nothing in it is worth a clean stop.
        }
        try {
            Disk.deleteTree(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
