package dev.sluice.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** An installed PostgreSQL on a loopback port, with its data in a temporary folder, for tests and benchmarks. */
public final class PostgresServer implements AutoCloseable {
    private static final Path DEBIAN = Path.of("/usr/lib/postgresql");
    /** PostgreSQL does not run as root. Its package makes a user for it. */
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

    private static final int START_TRIES = 600;

    private final Path programs;
    private final Path dir = Files.createTempDirectory("sluice-postgres");
    private final String password = UUID.randomUUID().toString();
    private final Thread atExit = new Thread(this::stop);
    private final int port;
    private Process server;

    /** Starts a new server with the programs in this folder. */
    public PostgresServer(Path programs) throws IOException {
        this.programs = programs;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.writeString(dir.resolve("password"), password);
        if (IS_ROOT) {
            var owner = dir.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres");
            Files.setOwner(dir, owner);
            Files.setOwner(dir.resolve("password"), owner);
        }
        run(
                "initdb",
                "-D",
                "data",
                "--username=sluice",
                "--pwfile=password",
                "--auth=scram-sha-256",
                "-EUTF8",
                "--no-locale",
                "--no-sync");
        server = start();
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    /** Where Debian's packages put the programs, which they leave off the PATH. The newest comes first. */
    public static Path[] folders() throws IOException {
        if (!Files.isDirectory(DEBIAN)) return new Path[0];
        try (Stream<Path> versions = Files.list(DEBIAN)) {
            return versions.sorted(Comparator.reverseOrder())
                    .map(version -> version.resolve("bin"))
                    .toArray(Path[]::new);
        }
    }

    /** The folder of the programs, for a JUnit test, which is skipped as {@link OtherServers} says if there is none. */
    public static Path required() throws IOException {
        return requireNonNull(OtherServers.require("PostgreSQL", "initdb", folders())
                .toRealPath()
                .getParent());
    }

    public String url() {
        return "postgresql://sluice:" + password + "@127.0.0.1:" + port + "/postgres";
    }

    /** Sends SIGKILL to all of the server's processes, and starts it again. */
    public void crash() throws IOException {
        List<ProcessHandle> workers = server.descendants().toList();
        exitStatus(server.destroyForcibly());
        workers.forEach(ProcessHandle::destroyForcibly);
        server = start();
    }

    private Process start() throws IOException {
        String[] options = {"-D", "data", "-h", "127.0.0.1", "-k", "", "-p", "" + port};
        Process started = launch("postgres", options);
        for (int i = 0; i < START_TRIES; i++) {
            // It gives up while a killed worker still holds the shared memory.
            if (!started.isAlive()) started = launch("postgres", options);
            if (exitStatus(launch("pg_isready", "-h", "127.0.0.1", "-p", "" + port)) == 0) return started;
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
        started.destroy();
        throw failure("postgres");
    }

    private void run(String program, String... arguments) throws IOException {
        if (exitStatus(launch(program, arguments)) != 0) throw failure(program);
    }

    private Process launch(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (IS_ROOT) command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(dir.resolve(program + ".log").toFile())
                .start();
    }

    private static int exitStatus(Process process) throws IOException {
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while waiting for PostgreSQL", e);
        }
    }

    private IOException failure(String program) throws IOException {
        return new IOException(program + " failed: " + Files.readString(dir.resolve(program + ".log")));
    }

    private void stop() {
        try {
            run("pg_ctl", "stop", "-D", "data", "--mode=immediate");
            Disk.deleteTree(dir);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (Runtime.getRuntime().removeShutdownHook(atExit)) stop();
    }
}
