package dev.sluice.pipeline.state;

import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A state folder, held by this process until it is closed. */
public final class StateFolder implements AutoCloseable {
    /** Stored in the database. A later release opens every earlier format. */
    private static final int FORMAT = 3;

    private static final String FORMAT_1 = """
            CREATE TABLE queues (name TEXT PRIMARY KEY, accepted INTEGER NOT NULL, delivered INTEGER NOT NULL, announcement TEXT NOT NULL);
            CREATE TABLE entries (queue TEXT NOT NULL, last INTEGER NOT NULL, count INTEGER NOT NULL, messages BLOB NOT NULL);
            CREATE UNIQUE INDEX entries_in_order ON entries (queue, last);
            CREATE TABLE request_keys (queue TEXT NOT NULL, key TEXT NOT NULL, checksum INTEGER NOT NULL, at INTEGER NOT NULL,
                PRIMARY KEY (queue, key)) WITHOUT ROWID;
            CREATE INDEX request_keys_by_age ON request_keys (at);
            CREATE TABLE loads (id TEXT PRIMARY KEY, target TEXT NOT NULL, path TEXT NOT NULL, fingerprint TEXT NOT NULL,
                delivered INTEGER NOT NULL, announcement TEXT NOT NULL, finished INTEGER NOT NULL)""";

    private static final String FORMAT_2 = """
            ALTER TABLE request_keys RENAME COLUMN queue TO scope;
            ALTER TABLE request_keys RENAME COLUMN at TO expires;
            UPDATE request_keys SET expires = expires + 86400;
            ALTER TABLE request_keys ADD COLUMN first INTEGER NOT NULL DEFAULT -1;
            ALTER TABLE request_keys ADD COLUMN owner TEXT NOT NULL DEFAULT '';
            CREATE TABLE senders (name TEXT PRIMARY KEY, sealed BLOB NOT NULL)""";

    private static final String FORMAT_3 = """
            CREATE TABLE layouts (name TEXT PRIMARY KEY, layout TEXT NOT NULL);
            ALTER TABLE entries ADD COLUMN unpacked INTEGER NOT NULL DEFAULT 0""";

    private static final List<String> MIGRATIONS = List.of(FORMAT_1, FORMAT_2, FORMAT_3);

    /** Closing any channel of a file drops the process's lock on it, so a second opener here must not get that far. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path dir;
    private final FileChannel lock;
    private final Database database;

    private StateFolder(Path dir, FileChannel lock, Database database) {
        this.dir = dir;
        this.lock = lock;
        this.database = database;
    }

    /**
     * Opens a folder, which is made if need be.
     *
     * @throws RefusedException if another writer has it, or a newer Sluice wrote it
     */
    public static StateFolder open(Path folder) throws IOException {
        Path dir = create(folder).toRealPath();
        if (!HELD.add(dir)) throw inUse(folder);
        FileChannel lock = null;
        try {
            lock = FileChannel.open(dir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) throw inUse(folder);
            return new StateFolder(dir, lock, openDatabase(dir.resolve("sluice.db")));
        } catch (IOException | RuntimeException e) {
            if (lock != null) lock.close();
            HELD.remove(dir);
            throw e;
        }
    }

    /** Makes a folder that only its owner can enter, unless it exists. */
    public static Path create(Path folder) throws IOException {
        if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix"))
            return Files.createDirectories(folder);
        return Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    private static Database openDatabase(Path file) throws IOException {
        // Queued messages are users' data, and others may read the folder. SQLite copies this mode to its log.
        if (file.getFileSystem().supportedFileAttributeViews().contains("posix") && Files.notExists(file)) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        var database = new Database(file);
        try {
            long format = database.transaction(() -> {
                for (int from = (int) database.number("PRAGMA user_version"); from < FORMAT; from++)
                    database.script(MIGRATIONS.get(from), "PRAGMA user_version = " + (from + 1));
                return database.number("PRAGMA user_version");
            });
            if (format == FORMAT) return database;
            throw new RefusedException(
                    file + " has format " + format + ", from a newer Sluice; this one reads format " + FORMAT);
        } catch (IOException | RuntimeException e) {
            database.close();
            throw e;
        }
    }

    private static RefusedException inUse(Path folder) {
        return new RefusedException("another Sluice is using the state folder " + folder + "; each needs its own");
    }

    /** The folder's queue, which refuses messages once it holds {@code maxBytes}. Open it once, and close it first. */
    public LocalQueue queue(long maxBytes) throws IOException {
        return new LocalQueue(database, dir, maxBytes);
    }

    public SealedSenders senders() {
        return new SealedSenders(database);
    }

    public KnownLayouts layouts() {
        return new KnownLayouts(database);
    }

    public Path dir() {
        return dir;
    }

    /**
     * The load of a file into a table: a new one, or the one that an earlier run began.
     *
     * @param again whether to start afresh where the file is loaded already or has changed
     * @throws RefusedException if the file has changed since, was loaded under another name, or is a damaged archive
     */
    public FileLoad load(Path file, Table table, boolean again) throws IOException {
        return new Loads(database).open(file, table, again);
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            database.close();
        } finally {
            HELD.remove(dir);
        }
    }
}
