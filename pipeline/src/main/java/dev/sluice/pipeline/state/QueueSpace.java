package dev.sluice.pipeline.state;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How much the queue may still take, and the return of what it no longer needs. */
final class QueueSpace {
    private static final Logger LOG = LoggerFactory.getLogger(LocalQueue.class);
    /** Delivery must be able to write its checkpoints, or a full disk would never be relieved. */
    private static final long DISK_RESERVE_BYTES = 64 << 20;

    private static final long ORDINARY_PARCEL_BYTES = 1 << 20;
    /** Free pages are reused, so a few are worth keeping. */
    private static final long KEPT_FREE_BYTES = 4 << 20;

    private final Database database;
    private final FileStore disk;
    private final long maxBytes;
    private final long pageBytes;

    QueueSpace(Database database, Path dir, long maxBytes) throws IOException {
        this.database = database;
        this.maxBytes = maxBytes;
        disk = Files.getFileStore(dir);
        pageBytes = database.read(() -> database.number("PRAGMA page_size"));
    }

    /** What one transaction may add. */
    final class Room {
        private final long inQueue;
        private final long onDisk;
        private final boolean empty;
        private long taken;

        private Room(long inQueue, long onDisk, boolean empty) {
            this.inQueue = inQueue;
            this.onDisk = onDisk;
            this.empty = empty;
        }

        boolean take(long bytes) {
            // An empty queue takes any one parcel, which would otherwise be refused for ever.
            boolean fits = (taken + bytes <= inQueue || (empty && taken == 0)) && taken + bytes <= onDisk;
            if (fits) taken += bytes;
            return fits;
        }

        String shortage() {
            return onDisk < inQueue
                    ? "the disk of the state folder is nearly full"
                    : String.format(Locale.ROOT, "the queue is at its limit of %,d bytes", maxBytes);
        }
    }

    Room room() throws SQLException {
        long free = freeBytes();
        boolean empty = database.number("SELECT EXISTS (SELECT 1 FROM entries)") == 0;
        try {
            // Bytes are written twice: to the log, and then to the database.
            return new Room(maxBytes - (fileBytes() - free), (disk.getUsableSpace() - DISK_RESERVE_BYTES) / 2, empty);
        } catch (IOException e) {
            throw new SQLException(e);
        }
    }

    LocalQueue.Usage usage() throws SQLException {
        Room room = room();
        boolean fits = room.take(Math.min(ORDINARY_PARCEL_BYTES, maxBytes / 100));
        return new LocalQueue.Usage(maxBytes - room.inQueue, maxBytes, fits ? null : room.shortage());
    }

    /** Shrinks the file once nearly all of it is free. That copies what is left, which is little by then. */
    void reclaim() {
        try {
            database.read(() -> {
                long free = freeBytes();
                if (free > KEPT_FREE_BYTES && 32 * free > 31 * fileBytes())
                    database.script("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)");
                return free;
            });
        } catch (IOException e) {
            // The checkpoint is saved, and must not seem to have failed.
            LOG.warn("could not shrink the queue: {}", e.getMessage());
        }
    }

    private long fileBytes() throws SQLException {
        return database.number("PRAGMA page_count") * pageBytes;
    }

    private long freeBytes() throws SQLException {
        return database.number("PRAGMA freelist_count") * pageBytes;
    }
}
