package dev.sluice.app.run;

import static java.util.stream.Collectors.toMap;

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
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks after the rollups of a configuration while the service runs: creates, verifies and syncs them. */
final class RollupKeepers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RollupKeepers.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    private final List<Thread> threads = new ArrayList<>();
    /** What went wrong in each piece of work's last turn. */
    private final Map<Work, String> failures = new ConcurrentHashMap<>();

    private record Work(TableName rollup, Supplier<List<PartitionCheck>> turn) {}

    /**
     * Starts the work, in the background.
     *
     * @param fix whether a rollup that is missing may be created
     * @throws IllegalArgumentException if a rollup is missing, differs from its declaration, or cannot be made
     */
    void start(List<RollupConfig> configs, Server server, ClusterOption cluster, boolean fix) {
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
        repeat(new CountDownLatch(0), LOOK_EVERY, new Work(name, () -> {
            if (ready.getCount() > 0) {
                admit(config.rollup(), rollups, fix);
                LOG.info("{}: the rollup is ready", name);
                ready.countDown();
            }
            List<PartitionCheck> checks = rollups.verify(name);
            if (!checks.isEmpty() && checks.stream().allMatch(PartitionCheck::isRight)) LOG.info("{}: verified", name);
            return checks;
        }));
        if (config.checkEvery() != null) repeat(ready, config.checkEvery(), new Work(name, () -> rollups.repair(name)));
        RollupConfig.Postgres postgres = config.postgres();
        if (postgres == null) return;
        var sync = new PostgresSync(db, postgres.server());
        repeat(ready, postgres.every(), new Work(name, () -> {
            Synced synced = sync.run(name, postgres.table());
            if (synced.written() + synced.deleted() > 0)
                LOG.info("{}: synced to PostgreSQL: {}", name, Terminal.describe(synced));
            return List.of();
        }));
    }

    /** By the rollup's name. */
    Map<String, String> failures() {
        return failures.entrySet().stream()
                .collect(toMap(
                        entry -> entry.getKey().rollup.toString(),
                        Map.Entry::getValue,
                        (one, other) -> one + "; " + other));
    }

    /** Work that fails is tried less and less often, since a check can be costly and can hold inserts back. */
    private void repeat(CountDownLatch start, Duration interval, Work work) {
        threads.add(Thread.ofVirtual().name("rollup " + work.rollup).start(() -> {
            try {
                start.await();
                for (Duration pause = interval; ; ) {
                    if (succeeds(work)) pause = interval;
                    else if (pause.multipliedBy(2).compareTo(LONGEST_PAUSE) < 0) pause = pause.multipliedBy(2);
                    Thread.sleep(pause);
                }
            } catch (InterruptedException stopped) {
                // Every step can be cut short.
            }
        }));
    }

    private boolean succeeds(Work work) {
        try {
            List<PartitionCheck> checks = work.turn.get();
            for (PartitionCheck check : checks) {
                if (!check.isRight()) LOG.error("{}: {}", work.rollup, check);
                else if (check.outcome() == PartitionCheck.Outcome.REBUILT) LOG.warn("{}: {}", work.rollup, check);
            }
            checks.stream()
                    .filter(check -> !check.isRight())
                    .findFirst()
                    .ifPresentOrElse(wrong -> failures.put(work, wrong.toString()), () -> failures.remove(work));
            return !failures.containsKey(work);
        } catch (RuntimeException e) {
            String reason = Terminal.oneLine(String.valueOf(e.getMessage()));
            failures.put(work, reason);
            if (!Thread.currentThread().isInterrupted())
                LOG.error("{}: {}; it will be tried again", work.rollup, reason);
            // Nothing was scanned or held if ClickHouse is out of reach.
            return e instanceof ConnectionException;
        }
    }

    @Override
    public void close() {
        threads.forEach(Thread::interrupt);
    }
}
