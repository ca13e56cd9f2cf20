package dev.sluice.app.run;

import dev.sluice.app.cli.ClusterOption;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.Terminal;
import dev.sluice.app.config.RollupConfig;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.ConnectionException;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Changes;
import dev.sluice.tables.rollup.PartitionCheck;
import dev.sluice.tables.rollup.Rollup;
import dev.sluice.tables.rollup.Rollups;
import dev.sluice.tables.sync.PostgresSync;
import dev.sluice.tables.sync.Synced;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks after the rollups of a configuration while the service runs: creates, verifies and syncs them. */
final class RollupKeepers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RollupKeepers.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    private final List<Thread> threads = new ArrayList<>();

    /**
     * Starts the work, in the background.
     *
     * @param fix whether a rollup that is missing may be created
     * @throws IllegalArgumentException if a rollup is missing, differs from its declaration, or cannot be made
     */
    RollupKeepers(List<RollupConfig> configs, Server server, ClusterOption cluster, boolean fix) {
        try {
            Changes unseen = cluster.changes(server.db()).dryRun(_ -> {});
            for (RollupConfig config : configs) admit(config.rollup(), new Rollups(unseen), fix);
        } catch (ConnectionException e) {
            LOG.warn("{}; the rollups wait until it answers", e.getMessage());
        }
        for (RollupConfig config : configs) {
            ClickHouse db = server.newClient();
            keep(config, db, new Rollups(cluster.changes(db)), fix);
        }
    }

    static void admit(Rollup rollup, Rollups rollups, boolean fix) {
        if (rollups.exists(rollup)) return;
        if (!fix) {
            throw new IllegalArgumentException(
                    "the rollup %s is not created yet; add --fix, or see sluice rollup create"
                            .formatted(rollup.name()));
        }
        // A partition that other writers keep busy cannot be compared, which is no failure of the backfill.
        rollups.create(rollup).stream()
                .filter(check -> !check.isRight())
                .forEach(check -> LOG.warn("{}: {}", rollup.name(), check));
    }

    private void keep(RollupConfig config, ClickHouse db, Rollups rollups, boolean fix) {
        TableName name = config.rollup().name();
        var ready = new CountDownLatch(1);
        repeat(name, new CountDownLatch(0), LOOK_EVERY, () -> {
            if (ready.getCount() > 0) {
                admit(config.rollup(), rollups, fix);
                LOG.info("{}: the rollup is ready", name);
                ready.countDown();
            }
            List<PartitionCheck> checks = rollups.verify(name);
            boolean right = report(name, checks);
            if (right && !checks.isEmpty()) LOG.info("{}: verified", name);
            return right;
        });
        if (config.checkEvery() != null) {
            repeat(name, ready, config.checkEvery(), () -> {
                report(name, rollups.repair(name));
                return true;
            });
        }
        RollupConfig.Postgres postgres = config.postgres();
        if (postgres == null) return;
        var sync = new PostgresSync(db, postgres.server());
        repeat(name, ready, postgres.every(), () -> {
            Synced synced = sync.run(name, postgres.table());
            if (synced.written() + synced.deleted() > 0)
                LOG.info("{}: synced to PostgreSQL: {}", name, Terminal.describe(synced));
            return true;
        });
    }

    private static boolean report(TableName name, List<PartitionCheck> checks) {
        for (PartitionCheck check : checks) {
            if (!check.isRight()) LOG.error("{}: {}", name, check);
            else if (check.outcome() == PartitionCheck.Outcome.REBUILT) LOG.warn("{}: {}", name, check);
        }
        return checks.stream().allMatch(PartitionCheck::isRight);
    }

    /** Work that fails is tried less and less often, since a check can be costly and can hold inserts back. */
    private void repeat(TableName name, CountDownLatch start, Duration interval, BooleanSupplier work) {
        threads.add(Thread.ofVirtual().name("rollup " + name).start(() -> {
            try {
                start.await();
                for (Duration pause = interval; ; ) {
                    if (succeeds(name, work)) pause = interval;
                    else if (pause.multipliedBy(2).compareTo(LONGEST_PAUSE) < 0) pause = pause.multipliedBy(2);
                    Thread.sleep(pause);
                }
            } catch (InterruptedException stopped) {
                // Every step can be cut short.
            }
        }));
    }

    private static boolean succeeds(TableName name, BooleanSupplier work) {
        try {
            return work.getAsBoolean();
        } catch (RuntimeException e) {
            if (!Thread.currentThread().isInterrupted())
                LOG.error("{}: {}; it will be tried again", name, Terminal.oneLine(String.valueOf(e.getMessage())));
            // Nothing was scanned or held if ClickHouse is out of reach.
            return e instanceof ConnectionException;
        }
    }

    @Override
    public void close() {
        threads.forEach(Thread::interrupt);
    }
}
