package dev.sluice.embedded;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The child process: runs ClickHouse on the working directory until its input closes. {@link EngineProcess} is the other
 * side. The one argument is the library's path.
 */
final class EngineMain {
    private final EngineFolder folder = new EngineFolder(Path.of(""));

    // The standard descriptors go to ClickHouse, so the pipes to the parent need others.
    private final int fromParent = Libc.dup(Libc.STDIN);
    private final int toParent = Libc.dup(Libc.STDOUT);

    // Without a terminal, ClickHouse aborts on a wrong password or a reset connection.
    private final Libc.PseudoTerminal terminal = Libc.openpty();

    private volatile @Nullable FolderLock lock;
    private volatile @Nullable Endpoint serving;

    private EngineMain() {}

    public static void main(String[] arguments) throws Exception {
        Libc.setsid(); // Out of reach of Ctrl-C, which goes to the parent's whole process group.
        Libc.umask(0077);
        var engine = new EngineMain();
        Thread.setDefaultUncaughtExceptionHandler((thread, e) ->
                engine.fail(e instanceof EngineException && e.getMessage() != null ? e.getMessage() : e.toString()));
        engine.run(Path.of(arguments[0]));
    }

    private void run(Path library) throws IOException, InterruptedException {
        var settings = EngineSettings.readFrom(new DataInputStream(System.in));
        Thread.ofPlatform().name("parent-watch").start(() -> {
            Libc.readToEnd(fromParent);
            stop();
        });
        // SIGTERM becomes a clean stop, as the hook never returns to the JVM's own exit.
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));

        FolderLock held = FolderLock.acquire(folder);
        lock = held;
        Files.deleteIfExists(folder.ports());
        ServerFiles.write(folder, settings, ConsoleLogin.serve());
        if (settings.timeZone() != null) {
            Libc.setenv("TZ", settings.timeZone()); // The library ignores <timezone> in its configuration.
        }
        redirectStandardDescriptors();
        Thread.ofPlatform().name("start-watch").start(() -> reportStart(held));

        Optional<String> error = Chdb.run(library, commandLine());
        if (serving == null) {
            fail(StartFailure.find(folder.log()).or(() -> error).orElse("ClickHouse ended; see " + folder.log()));
        }
        error.ifPresent(this::fail);
        Libc.exit(0);
    }

    private void redirectStandardDescriptors() throws IOException {
        if (Files.exists(folder.log())) {
            Files.move(folder.log(), folder.previousLog(), REPLACE_EXISTING);
        }
        int log = Libc.creat(folder.log(), 0600);
        Libc.dup2(terminal.device(), Libc.STDIN);
        Libc.dup2(log, Libc.STDOUT);
        Libc.dup2(log, Libc.STDERR);
    }

    private List<String> commandLine() {
        // ClickHouse picks free ports itself, so no other program can take one between the choice and the bind.
        String listen = "SYSTEM START LISTEN QUERIES ALL;"
                + " SELECT arrayJoin([getServerPort('tcp_port'), getServerPort('http_port')])"
                + " INTO OUTFILE '" + folder.root().relativize(folder.ports()) + "' FORMAT TSV";
        return List.of(
                "clickhouse",
                "--config-file=" + folder.serverConfig(),
                "--log-level=error",
                "--interactive",
                "--disable_suggestion",
                "--history_file=" + folder.history(),
                "--query=" + listen);
    }

    private void reportStart(FolderLock held) {
        try {
            while (!Files.exists(folder.ports()) || Files.size(folder.ports()) == 0) {
                StartFailure.find(folder.log()).ifPresent(this::fail);
                Thread.sleep(10);
            }
            serving = folder.readEndpoint();
            held.markServing();
            Libc.writeLine(toParent, EngineProcess.READY);
        } catch (IOException | InterruptedException e) {
            fail(e.toString());
        }
    }

    /** Types "exit" on the console until the main thread ends the process, or the grace is over. Never returns. */
    private void stop() {
        FolderLock held = lock;
        if (held == null) {
            Libc.exit(0); // Nothing has been touched yet.
            return;
        }
        try {
            held.markStopping();
            long start = System.nanoTime();
            while (System.nanoTime() - start < EngineProcess.STOP_GRACE.toNanos()) {
                Endpoint endpoint = serving;
                if (endpoint != null) {
                    ClientSockets.stopReading(endpoint);
                }
                // Again and again, because the prompt discards what was typed before it appeared.
                Libc.writeLine(terminal.keyboard(), "exit");
                Thread.sleep(Duration.ofMillis(100));
            }
            fail("ClickHouse did not stop within " + EngineProcess.STOP_GRACE.toSeconds() + " s");
        } catch (IOException | InterruptedException e) {
            fail(e.toString());
        }
    }

    /** Tells the parent if it is still waiting for the start, and the log in any case. Never returns. */
    private synchronized void fail(String cause) {
        Libc.writeLine(toParent, EngineProcess.FAILED + cause.replace('\n', ' '));
        System.err.println(cause);
        Libc.exit(1);
    }
}
