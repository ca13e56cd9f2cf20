package dev.sluice.tables.rollup;

import dev.sluice.client.ClickHouseException;
import dev.sluice.client.Insert;
import dev.sluice.client.ServerException;
import dev.sluice.client.column.Block;
import dev.sluice.client.proof.Evidence;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.RollupNote;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The right to change a rollup, which one process has at a time. The lock is the query id of an open insert that stores
 * nothing: the server refuses a second one, and frees the id when its holder dies or falls silent.
 */
final class Upkeep implements AutoCloseable {
    static final String LOCK_PREFIX = "sluice-rollup-";

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int SILENCE_SECONDS = 30;
    private static final int HEARTBEAT_SECONDS = 3;
    private static final String STAGING = "_staging_";

    private static final String STAGING_TABLES = """
            SELECT name FROM system.tables
            WHERE database = {database:String} AND startsWith(name, {table:String}) AND comment = 'Sluice staging'""";

    private final Site site;
    private final Rollup rollup;
    private final String id;
    private final ScheduledExecutorService heart =
            Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

    private @Nullable Insert lock;
    private @Nullable Future<?> heartbeat;
    private boolean holding;

    /** Takes nothing until it is needed, so a check that finds no difference needs no grant to write. */
    Upkeep(Site site, Rollup rollup) {
        this.site = site;
        this.rollup = rollup;
        id = LOCK_PREFIX + rollup.name();
    }

    /** Waits for any other process, and clears up after one that died. Later calls fail if the lock was lost. */
    void lock() {
        if (heartbeat != null && heartbeat.isDone())
            throw new RollupException("the connection that locked " + rollup.name() + " was lost; try again");
        if (lock != null || site.changes().isDryRun()) return;
        Insert open = acquire();
        lock = open;
        Block beat = open.sample();
        beat.append(1);
        heartbeat = heart.scheduleWithFixedDelay(() -> open.send(beat), 0, HEARTBEAT_SECONDS, TimeUnit.SECONDS);
        // Once its table is gone, a rebuild that only stalled can replace nothing.
        site.about(STAGING_TABLES, rollup.sibling(STAGING))
                .list(String.class)
                .forEach(name -> drop(new TableName(rollup.name().database(), name)));
        note(note -> note.without(RollupNote.HOLD));
    }

    private Insert acquire() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (System.nanoTime() - deadline < 0) {
            try {
                if (site.changes()
                        .cluster()
                        .filter(all -> all.isRunning(site.db(), id))
                        .isEmpty()) {
                    return site.db()
                            .query("INSERT INTO FUNCTION null('beat UInt8') FORMAT Native")
                            .id(id)
                            .setting("async_insert", 0)
                            .setting("replace_running_query", 0)
                            .setting("max_execution_time", 0)
                            .setting("receive_timeout", SILENCE_SECONDS)
                            .openInsert();
                }
            } catch (ServerException e) {
                if (e.code() != Evidence.QUERY_ID_RUNNING) throw e;
            }
            for (int i = 0; i < 8; i++) Site.pause();
        }
        throw new RollupException("another process is working on " + rollup.name() + "; try again later");
    }

    /** From now on no pipeline opens an insert that it then sends. Those that are open remain to be waited for. */
    void holdInserts() {
        lock();
        note(note -> note.with(RollupNote.HOLD, id));
        holding = true;
    }

    void releaseInserts() {
        if (holding) note(note -> note.without(RollupNote.HOLD));
        holding = false;
    }

    /** Changes the rollup's note, if it has one. */
    void note(UnaryOperator<RollupNote> change) {
        lock();
        RollupNote before =
                StoredRollup.find(site, rollup.name()).map(StoredRollup::note).orElse(null);
        if (before == null) return;
        RollupNote after = change.apply(before);
        if (!after.equals(before) || site.changes().isDryRun()) write(after);
    }

    void write(RollupNote note) {
        run("ALTER TABLE " + site.changes().target(rollup.states()) + " MODIFY COMMENT " + Sql.string(note.comment()));
    }

    /** An empty table like the rollup's. */
    TableName stagingTable() {
        TableName staging = rollup.sibling(STAGING + freshName());
        run("CREATE TABLE %s AS %s COMMENT 'Sluice staging'"
                .formatted(site.changes().target(staging), rollup.states().sql()));
        return staging;
    }

    void drop(TableName table) {
        site.changes().run("DROP TABLE IF EXISTS " + site.changes().target(table));
    }

    /** Runs a statement, unless the lock was lost. */
    void run(String statement) {
        lock();
        site.changes().run(statement);
    }

    static String freshName() {
        return UUID.randomUUID().toString().substring(0, 8);
    }

    @Override
    public void close() {
        heart.close();
        try (Insert open = lock) {
            // Ending the insert, unlike closing its socket, frees the id before this returns.
            if (open != null) open.finish();
        } catch (ClickHouseException | IllegalStateException lostAlready) {
            // The lock went with its connection.
        }
    }
}
