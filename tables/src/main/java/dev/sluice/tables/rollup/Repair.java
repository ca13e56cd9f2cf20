package dev.sluice.tables.rollup;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Changes;
import dev.sluice.tables.RollupNote;
import dev.sluice.tables.rollup.PartitionCheck.Outcome;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Proves or mends one partition of a rollup. An insert writes the source and the rollup at different moments, so both
 * need a time in which no part arrives. Sluice's pipelines are held to get one, and block numbers show whether it was had.
 */
final class Repair {
    private static final int TRIES = 4;

    private final Site site;
    private final Rollup rollup;
    private final Upkeep upkeep;
    private final Aggregation aggregation;
    private final Comparison comparison;
    private final String partition;
    private boolean doubted;

    Repair(StoredRollup stored, Upkeep upkeep, Aggregation aggregation, Comparison comparison, String partition) {
        site = stored.site();
        rollup = stored.declaration();
        this.upkeep = upkeep;
        this.aggregation = aggregation;
        this.comparison = comparison;
        this.partition = partition;
        doubted = stored.note().all(StoredRollup.DOUBT).contains(partition);
    }

    /** Checks the partition, and rebuilds it if the result is one of those wanted. */
    PartitionCheck run(Predicate<PartitionCheck> rebuilds) {
        // The lock stops a rebuild that is still under way.
        if (doubted) upkeep.lock();
        PartitionCheck found = check();
        if (rebuilds.test(found)) found = found.as(rebuild() ? Outcome.REBUILT : Outcome.BUSY);
        upkeep.releaseInserts();
        if (doubted && found.isRight()) upkeep.note(note -> doubting(note, false));
        return found;
    }

    private PartitionCheck check() {
        List<List<Long>> before = blocks();
        // Equality needs no quiet time: rows that are on their way cannot produce it.
        PartitionCheck found = comparison.of(partition);
        if (found.isRight() || isQuietSince(before)) return found;
        upkeep.holdInserts();
        for (int i = 0; i < TRIES; i++) {
            before = quietBlocks();
            found = comparison.of(partition);
            if (found.isRight() || isQuietSince(before)) return found;
        }
        return found.as(Outcome.BUSY);
    }

    private boolean rebuild() {
        upkeep.holdInserts();
        for (int i = 0; i < TRIES; i++) {
            List<List<Long>> before = quietBlocks();
            TableName staging = upkeep.stagingTable();
            site.insert(staging, aggregation.states(Aggregation.inPartition(partition)));
            site.catchUp(staging);
            boolean replaced = isQuietSince(before);
            if (replaced) replaceFrom(staging);
            upkeep.drop(staging);
            if (replaced && isRightSince(before)) return true;
        }
        return false;
    }

    private void replaceFrom(TableName staging) {
        // The doubt outlives this process. The new revision keeps a pipeline from sending a counted batch again.
        upkeep.note(note -> doubting(note, true).with(RollupNote.REBUILD, Upkeep.freshName()));
        doubted = true;
        Changes changes = site.changes();
        String alter = "ALTER TABLE " + changes.target(rollup.states());
        boolean empty = !changes.isDryRun() && site.extents(staging).isEmpty();
        upkeep.lock();
        if (empty) {
            changes.run(alter + " DROP PARTITION " + Sql.string(partition));
        } else {
            // On a cluster the connected shard has computed the partition for all, and the others' shares go.
            changes.run(
                    alter + " REPLACE PARTITION " + Sql.string(partition) + " FROM " + staging.sql(),
                    changes.cluster().isPresent() ? site.allowingEmptyReplacement() : Map.of());
        }
    }

    private boolean isRightSince(List<List<Long>> before) {
        if (site.changes().isDryRun()) return true;
        settle();
        return sourceBlocks().equals(before.getFirst())
                || comparison.of(partition).isRight();
    }

    /** The blocks at a moment since which every insert that had written one has ended. */
    private List<List<Long>> quietBlocks() {
        if (!site.changes().isDryRun()) settle();
        List<List<Long>> blocks = blocks();
        settle();
        return blocks;
    }

    /** Whether no part has arrived. An insert that had written only one of the tables has by now written the other. */
    private boolean isQuietSince(List<List<Long>> before) {
        if (site.changes().isDryRun()) return true;
        settle();
        return blocks().equals(before);
    }

    private void settle() {
        site.awaitInserts(rollup.source());
        site.catchUp(rollup.source());
        site.catchUp(rollup.states());
    }

    private List<List<Long>> blocks() {
        return List.of(sourceBlocks(), site.lastBlocks(rollup.states(), partition, "partition"));
    }

    private List<Long> sourceBlocks() {
        return site.lastBlocks(rollup.source(), partition, "partition_id");
    }

    private RollupNote doubting(RollupNote note, boolean inDoubt) {
        Stream<String> others = note.all(StoredRollup.DOUBT).stream().filter(id -> !id.equals(partition));
        return note.with(
                StoredRollup.DOUBT,
                Stream.concat(others, inDoubt ? Stream.of(partition) : Stream.empty())
                        .toList());
    }
}
