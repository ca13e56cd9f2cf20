package dev.sluice.tables.rollup;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Changes;
import dev.sluice.tables.RollupNote;
import dev.sluice.tables.Table;
import dev.sluice.tables.rollup.PartitionCheck.Outcome;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Creates, checks and rebuilds rollups. Any call can be repeated after a failure. Partitions are named by the source's
 * {@code _partition_id}.
 *
 * <p>A call throws {@link RollupException} if there is no such rollup, or another process keeps working on it.
 */
public final class Rollups {
    private final Site site;
    /** Reports that are settled, for as long as their removal is under way. */
    private final Map<TableName, List<Unverified.Report>> settled = new ConcurrentHashMap<>();

    public Rollups(ClickHouse db) {
        this(Changes.on(db));
    }

    /**
     * Rollups whose statements go where {@code changes} says. A rollup remembers its cluster, so only creating one needs it.
     *
     * @throws IllegalArgumentException if they go to a session: the work takes two connections
     */
    public Rollups(Changes changes) {
        if (!(changes.db() instanceof ClickHouse db))
            throw new IllegalArgumentException("rollups need a client, not one of its sessions");
        site = new Site(db, changes, new Catalog());
    }

    /**
     * Whether the rollup is there and complete.
     *
     * @throws IllegalArgumentException if it was created from another declaration
     */
    public boolean exists(Rollup declared) {
        Rollup rollup = qualified(declared);
        StoredRollup stored = complete(rollup.name()).orElse(null);
        if (stored == null) return false;
        if (!stored.declaration().equals(rollup)) {
            throw new IllegalArgumentException(
                    "the rollup %s was created with other columns or another source (%s); drop it, or choose a new name"
                            .formatted(
                                    rollup.name(),
                                    String.join(
                                            "; ", stored.declaration().toNote().lines())));
        }
        return true;
    }

    /**
     * Creates the rollup unless it exists, counts the rows that the source has, and checks the result. Inserts may go on.
     * The reading view comes last, so nobody reads half a backfill.
     *
     * @return the check of each partition; none if the rollup existed
     * @throws IllegalArgumentException if the rollup could not stay equal to its source
     */
    public List<PartitionCheck> create(Rollup declared) {
        Rollup rollup = qualified(declared);
        Fitness.checkExpressions(site, rollup);
        Table source = site.catalog().describe(site.db(), rollup.source());
        Fitness.checkSource(site, source);
        var aggregation = new Aggregation(site, rollup, source);
        Fitness.checkSums(rollup, aggregation.argumentTypes());
        Fitness.checkKeys(rollup, aggregation.columns());
        try (var upkeep = new Upkeep(site, rollup)) {
            upkeep.lock();
            if (exists(rollup)) {
                createView(open(rollup.name()), upkeep);
                return List.of();
            }
            clearTheWay(rollup, upkeep);
            StoredRollup stored = new Creation(site, rollup, source, aggregation, upkeep).runOrUndo();
            List<PartitionCheck> checks = List.of();
            if (site.changes().isDryRun()) {
                upkeep.write(stored.note().without(StoredRollup.BACKFILLING));
            } else {
                checks = examine(stored, upkeep, partitions(stored), List.of(), Rollups::isWrong);
                upkeep.note(note -> note.without(StoredRollup.BACKFILLING));
            }
            createView(stored, upkeep);
            return checks;
        }
    }

    /** Nobody has read a rollup whose backfill was cut short, so it is begun again. */
    private void clearTheWay(Rollup rollup, Upkeep upkeep) {
        Optional<StoredRollup> partial = StoredRollup.find(site, rollup.name());
        List<TableName> needed =
                partial.isPresent() ? List.of(rollup.name()) : List.of(rollup.name(), rollup.feed(), rollup.states());
        for (TableName name : needed) {
            if (site.find(name).isPresent())
                throw new IllegalArgumentException(name + " exists, and is no part of a rollup; choose another name");
        }
        partial.ifPresent(stored -> Creation.remove(stored, upkeep));
    }

    private static void createView(StoredRollup stored, Upkeep upkeep) {
        upkeep.run("CREATE VIEW IF NOT EXISTS %s AS %s"
                .formatted(stored.site().changes().target(stored.declaration().name()), stored.select("")));
    }

    /** Removes the rollup with all that it has counted. The source stays. */
    public void drop(TableName name) {
        StoredRollup stored = StoredRollup.find(site, site.qualified(name)).orElseThrow(() -> missing(name));
        try (var upkeep = new Upkeep(stored.site(), stored.declaration())) {
            upkeep.lock();
            // One that is cut short must not pass for complete.
            if (stored.isComplete()) upkeep.note(note -> note.with(StoredRollup.BACKFILLING, Creation.NO_FLAG));
            Creation.remove(stored, upkeep);
        }
    }

    /** The rollup of this name. */
    public StoredRollup open(TableName name) {
        return complete(site.qualified(name)).orElseThrow(() -> missing(name));
    }

    /** Compares these partitions with the source, or all if none is named. Pipelines wait if their inserts get in the way. */
    public List<PartitionCheck> check(TableName name, Collection<String> partitions) {
        StoredRollup stored = open(name);
        return examine(
                stored,
                partitions.isEmpty() ? partitions(stored) : known(stored, partitions),
                List.of(),
                found -> false);
    }

    /** Computes these partitions anew from the source, even if it no longer has rows that the rollup has counted. */
    public List<PartitionCheck> rebuild(TableName name, Collection<String> partitions) {
        StoredRollup stored = open(name);
        return examine(stored, known(stored, partitions), List.of(), found -> true);
    }

    /** Checks all partitions, and rebuilds those that differ, except as under {@link Outcome#HOLDS_MORE}. */
    public List<PartitionCheck> repair(TableName name) {
        StoredRollup stored = open(name);
        return repair(stored, Unverified.of(stored), partitions(stored));
    }

    /**
     * As {@link #repair}, for the partitions that are in doubt: after a pipeline reported the rollup's view as unverified,
     * or a rebuild was cut short. With nothing in doubt it reads neither table, so it can be called often.
     */
    public List<PartitionCheck> verify(TableName name) {
        StoredRollup stored = open(name);
        Unverified unverified = Unverified.of(stored);
        if (stored.note().one(RollupNote.HOLD).isPresent()) {
            // Its holder has died, or will be done soon.
            try (var upkeep = new Upkeep(stored.site(), stored.declaration())) {
                upkeep.lock();
            }
        }
        return isInDoubt(stored, unverified) ? repair(stored, unverified, Set.of()) : List.of();
    }

    /** Whether {@link #verify} has anything to do. */
    public boolean isInDoubt(TableName name) {
        StoredRollup stored = open(name);
        return isInDoubt(stored, Unverified.of(stored));
    }

    private boolean isInDoubt(StoredRollup stored, Unverified unverified) {
        return stored.note().one(StoredRollup.DOUBT).isPresent()
                || !Set.copyOf(settled.getOrDefault(stored.declaration().name(), List.of()))
                        .containsAll(unverified.reports());
    }

    private List<PartitionCheck> repair(StoredRollup stored, Unverified unverified, Set<String> further) {
        Table source = source(stored);
        List<String> begun = stored.note().all(StoredRollup.DOUBT);
        Set<String> reported = unverified.partitions(source);
        Set<String> partitions = new TreeSet<>(further);
        partitions.addAll(begun);
        partitions.addAll(reported);
        List<PartitionCheck> checks = examine(
                stored,
                partitions,
                unverified.markers(source),
                found -> found.outcome() == Outcome.DIFFERS || (isWrong(found) && begun.contains(found.partition())));
        if (checks.stream().allMatch(check -> check.isRight() || !reported.contains(check.partition()))) {
            unverified.strikeOff();
            if (!site.changes().isDryRun()) settled.put(stored.declaration().name(), unverified.reports());
        }
        return checks;
    }

    private List<PartitionCheck> examine(
            StoredRollup stored, Set<String> partitions, List<Long> suspects, Predicate<PartitionCheck> rebuilds) {
        try (var upkeep = new Upkeep(stored.site(), stored.declaration())) {
            return examine(stored, upkeep, partitions, suspects, rebuilds);
        }
    }

    private List<PartitionCheck> examine(
            StoredRollup stored,
            Upkeep upkeep,
            Set<String> partitions,
            List<Long> suspects,
            Predicate<PartitionCheck> rebuilds) {
        var aggregation = new Aggregation(stored.site(), stored.declaration(), source(stored));
        var comparison = new Comparison(stored, aggregation, suspects);
        return partitions.stream()
                .map(partition -> new Repair(stored, upkeep, aggregation, comparison, partition).run(rebuilds))
                .toList();
    }

    private static boolean isWrong(PartitionCheck found) {
        return found.outcome() == Outcome.DIFFERS || found.outcome() == Outcome.HOLDS_MORE;
    }

    /** Without its feed, a rollup that is right now would not stay so. */
    private Table source(StoredRollup stored) {
        Rollup rollup = stored.declaration();
        Table source = site.catalog().describe(site.db(), rollup.source());
        if (source.views().stream().noneMatch(view -> view.name().equals(rollup.feed()))) {
            throw new RollupException(
                    "%s no longer reads %s, so new rows are not counted; drop the rollup and create it again"
                            .formatted(rollup.feed(), rollup.source()));
        }
        return source;
    }

    private static Set<String> partitions(StoredRollup stored) {
        Set<String> partitions = new TreeSet<>(stored.note().all(StoredRollup.DOUBT));
        stored.site().extents(stored.declaration().source()).forEach(extent -> partitions.add(extent.id()));
        stored.extents().forEach(extent -> partitions.add(extent.value()));
        return partitions;
    }

    private static Set<String> known(StoredRollup stored, Collection<String> named) {
        Set<String> all = partitions(stored);
        for (String partition : named) {
            if (!all.contains(partition)) {
                throw new IllegalArgumentException("%s has no partition with the id %s; it has %s"
                        .formatted(stored.declaration().name(), partition, all));
            }
        }
        return new TreeSet<>(named);
    }

    private Optional<StoredRollup> complete(TableName name) {
        return StoredRollup.find(site, name).filter(StoredRollup::isComplete);
    }

    private Rollup qualified(Rollup rollup) {
        return new Rollup(
                site.qualified(rollup.name()), site.qualified(rollup.source()), rollup.keys(), rollup.measures());
    }

    private static RollupException missing(TableName name) {
        return new RollupException(
                "there is no rollup " + name + ", or its backfill was cut short; see sluice rollup create");
    }
}
