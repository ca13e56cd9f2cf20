package dev.sluice.tables;

import org.jspecify.annotations.Nullable;

/**
 * Where a table's rows are.
 *
 * @param server the {@link ServerIdentity#id} of the server that described the table
 * @param storage the same through every server that shows the same rows, and differs once they are held elsewhere
 * @param replicated whether the table, or that of each shard, is known to be replicated through Keeper
 * @param sharding the shards of a Distributed table
 * @param obstacle why nothing can be proved about inserts into this table of a cluster, or empty
 */
public record Placement(
        String server,
        String storage,
        boolean replicated,
        @Nullable Sharding sharding,
        String obstacle) {}
