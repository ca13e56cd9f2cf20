package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/**
 * One life of the child, as its parent sees it.
 *
 * <p>The parent writes the settings to the child's input, and the child answers with one line, {@link #READY} or
 * {@link #FAILED} and a cause. It stops when its input closes, which the kernel also does for a parent that is killed.
 */
final class EngineProcess {
    static final String READY = "ready";
    static final String FAILED = "failed: ";

    /** Generous, since ClickHouse loads every table before it listens. */
    static final Duration START_LIMIT = Duration.ofMinutes(5);

    /** When the child gives up on a clean stop. ClickHouse itself waits up to 5 seconds for running queries. */
    static final Duration STOP_GRACE = Duration.ofSeconds(8);

    private static final Duration STOP_LIMIT = STOP_GRACE.plusSeconds(2);

    private final Process process;
    private final Endpoint endpoint;

    private EngineProcess(Process process, Endpoint endpoint) {
        this.process = process;
        this.endpoint = endpoint;
    }

    static EngineProcess start(EngineFolder folder, EngineSettings settings) {
        NativeLibrary.checkPlatform(System.getProperty("os.name"), System.getProperty("os.arch"));
        ProcessBuilder command = ChildJvm.command();
        command.command().add(NativeLibrary.ofThisUser().fetchOnce().toString());
        try {
            folder.create();
            Process process = command.directory(folder.root().toFile())
                    .redirectErrorStream(true)
                    .start();
            boolean started = false;
            try {
                String report = awaitReport(process, folder, settings);
                if (!report.equals(READY)) {
                    throw new EngineException(cannotStart(folder, report));
                }
                var running = new EngineProcess(process, folder.readEndpoint());
                started = true;
                return running;
            } finally {
                if (!started) {
                    kill(process);
                }
            }
        } catch (IOException | ExecutionException e) {
            throw new EngineException(cannotStart(folder, e.toString()), e);
        } catch (InterruptedException e) {
            throw EngineException.interrupted("starting the engine in " + folder.root(), e);
        }
    }

    private static String cannotStart(EngineFolder folder, String cause) {
        return "Cannot start the engine in " + folder.root() + ": " + cause;
    }

    /** Returns {@link #READY}, or why the child is not. */
    private static String awaitReport(Process process, EngineFolder folder, EngineSettings settings)
            throws InterruptedException, ExecutionException {
        // On a thread of its own, because reading a pipe can be neither interrupted nor timed out.
        var report = new FutureTask<>(() -> {
            send(settings, process);
            return readReport(process, folder);
        });
        Thread.ofPlatform().daemon().name("engine-start").start(report);
        try {
            return report.get(START_LIMIT.toNanos(), NANOSECONDS);
        } catch (TimeoutException e) {
            return "it did not listen within " + START_LIMIT.toSeconds() + " s; see " + folder.log();
        }
    }

    private static void send(EngineSettings settings, Process process) {
        try {
            var out = new DataOutputStream(process.getOutputStream());
            settings.writeTo(out);
            out.flush();
        } catch (IOException alreadyEnded) {
            process.toHandle().destroyForcibly(); // Its output says more than a broken pipe does.
        }
    }

    private static String readReport(Process process, EngineFolder folder) throws IOException, InterruptedException {
        var jvmOutput = new StringBuilder();
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.equals(READY)) {
                    return READY;
                }
                if (line.startsWith(FAILED)) {
                    return line.substring(FAILED.length());
                }
                jvmOutput.append(line).append(' ');
            }
        }
        return "it ended with status " + process.waitFor()
                + (jvmOutput.isEmpty() ? "; see " + folder.log() : ": " + jvmOutput);
    }

    Endpoint endpoint() {
        return endpoint;
    }

    long pid() {
        return process.pid();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    int waitFor() {
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            throw EngineException.interrupted("waiting for the engine to end", e);
        }
    }

    void stop() {
        try {
            process.getOutputStream().close();
            awaitEnd(process, STOP_LIMIT);
        } catch (IOException e) {
            throw new EngineException("Cannot ask the engine to stop, so it was killed: " + e, e);
        } finally {
            kill();
        }
    }

    void kill() {
        kill(process);
    }

    private static void kill(Process process) {
        process.destroyForcibly();
        if (!awaitEnd(process, Duration.ofMinutes(1))) {
            throw new EngineException("The engine (process " + process.pid() + ") still runs a minute after SIGKILL");
        }
    }

    /** Waits through interrupts: a thread that is cleaning up after one must still leave the folder free. */
    private static boolean awaitEnd(Process process, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return process.waitFor(deadline - System.nanoTime(), NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
