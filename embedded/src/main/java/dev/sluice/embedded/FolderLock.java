package dev.sluice.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a folder to one engine, and tells other processes what that engine is doing, by locks on three bytes of a file.
 *
 * <p>Only the child holds them. The kernel frees them when it dies, so they are never stale, and a parent may look at
 * the file without the POSIX rule, that closing any descriptor drops the process's locks, doing harm.
 */
final class FolderLock {
    /** Held from the start until the engine is told to stop. */
    private static final int CLAIMED = 0;
    /** Held until the process ends. */
    private static final int ALIVE = 1;
    /** Held from when the ports are known until the engine is told to stop. */
    private static final int SERVING = 2;

    /** Time for the child of a parent that was just killed to notice, and for an onlooker to let go. */
    private static final Duration CLAIM_LIMIT = Duration.ofSeconds(1);

    private static final Duration PREDECESSOR_LIMIT = Duration.ofSeconds(30);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

    private final FileChannel file;
    private final FileLock claimed;
    private @Nullable FileLock serving;

    private FolderLock(FileChannel file, FileLock claimed) {
        this.file = file;
        this.claimed = claimed;
    }

    /** Takes the folder for the rest of this process's life, waiting for an engine that is on its way out. */
    static FolderLock acquire(EngineFolder folder) throws IOException, InterruptedException {
        var file = FileChannel.open(folder.lock(), CREATE, WRITE);
        FileLock claimed = lockWithin(file, CLAIMED, CLAIM_LIMIT, "another engine is already running there");
        lockWithin(file, ALIVE, PREDECESSOR_LIMIT, "the previous engine was told to stop, but has not ended");
        return new FolderLock(file, claimed);
    }

    synchronized void markServing() throws IOException {
        if (claimed.isValid()) {
            serving = file.lock(SERVING, 1, false);
        }
    }

    synchronized void markStopping() throws IOException {
        if (serving != null) {
            serving.release();
        }
        claimed.release();
    }

    /** Whether an engine serves this folder, once any start in progress has ended one way or the other. */
    static boolean awaitServing(EngineFolder folder, Duration limit) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (!isHeld(folder, SERVING)) {
            if (!isHeld(folder, CLAIMED)) {
                return false;
            }
            if (System.nanoTime() - start > limit.toNanos()) {
                throw new EngineException("The engine in %s is still starting after %d s; see %s"
                        .formatted(folder.root(), limit.toSeconds(), folder.log()));
            }
            Thread.sleep(POLL_INTERVAL);
        }
        return true;
    }

    // Synchronized because a JVM refuses overlapping locks from two of its threads, even shared ones.
    private static synchronized boolean isHeld(EngineFolder folder, int position) throws IOException {
        try (var file = FileChannel.open(folder.lock(), READ)) {
            return file.tryLock(position, 1, true) == null;
        } catch (NoSuchFileException neverStarted) {
            return false;
        }
    }

    private static FileLock lockWithin(FileChannel file, int position, Duration limit, String refusal)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (true) {
            FileLock lock = file.tryLock(position, 1, false);
            if (lock != null) {
                return lock;
            }
            if (System.nanoTime() - start > limit.toNanos()) {
                throw new EngineException(refusal);
            }
            Thread.sleep(POLL_INTERVAL);
        }
    }
}
