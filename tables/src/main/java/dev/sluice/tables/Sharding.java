package dev.sluice.tables;

import dev.sluice.client.sql.TableName;
import java.util.List;

/**
 * What a Distributed table writes to.
 *
 * @param shards the table on each shard, in the cluster's order; never empty
 */
public record Sharding(Cluster cluster, List<Table> shards) {
    /** The name that the table has on every shard. */
    public TableName local() {
        return shards.getFirst().name();
    }
}
