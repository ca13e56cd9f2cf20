package dev.sluice.tables.doctor;

import dev.sluice.tables.Changes;
import dev.sluice.tables.Sharding;
import dev.sluice.tables.SystemTables;
import dev.sluice.tables.Table;
import dev.sluice.tables.View;
import java.util.ArrayList;
import java.util.List;

/**
 * A MergeTree table that inserts reach, on one shard.
 *
 * @param changes where its fixes go
 */
record Store(Table table, SystemTables system, int shard, Changes changes) {
    private static final String PARTITIONS = """
            partition_id AS id, countIf(active) AS parts, sumIf(bytes_on_disk, active) AS bytes,
                countIf(level = 0 AND data_version = min_block_number AND modification_time > now() - %d) AS recent_parts
            FROM system.parts WHERE database = {database:String} AND table = {table:String} AND NOT startsWith(partition_id, 'patch-')
            GROUP BY id HAVING parts > 0""".formatted(RetryChecks.RETRY_SECONDS);

    /** Its recent parts are those that inserts wrote. The server lists them for eight minutes after their merge. */
    record Partition(int shard, String id, long parts, long bytes, long recentParts) implements SystemTables.OfShard {}

    /** The table, or that of each shard, and the targets of all their views. */
    static List<Store> reachedFrom(Table table, Changes changes) {
        List<Store> stores = new ArrayList<>();
        Sharding sharding = table.placement().sharding();
        if (sharding != null) {
            var system = new SystemTables(changes.db(), sharding.cluster());
            Changes everywhere = changes.onCluster(changes.cluster().orElse(sharding.cluster()));
            for (int i = 0; i < sharding.shards().size(); i++)
                new Store(sharding.shards().get(i), system, i + 1, everywhere).addTo(stores);
        }
        new Store(table, new SystemTables(changes.db(), null), SystemTables.HERE, changes).addTo(stores);
        return stores;
    }

    private void addTo(List<Store> stores) {
        if (table.engine().endsWith("MergeTree")) stores.add(this);
        for (View view : table.views()) {
            // A Distributed table also lists the views of its shards.
            if (view.target() != null
                    && table.shards().stream().noneMatch(part -> part.views().contains(view)))
                new Store(view.target(), system, shard, changes).addTo(stores);
        }
    }

    List<Partition> partitions() {
        return system.rows(PARTITIONS, Partition.class, shard, table.name());
    }

    /** What a finding about its present state is about. */
    String place() {
        return table.name() + (shard == SystemTables.HERE ? "" : " on shard " + shard);
    }

    String target() {
        return changes.target(table.name());
    }

    /** For the statements in which it does not follow the table's name. It ends in a space unless it is empty. */
    String onCluster() {
        return changes.cluster().map(cluster -> cluster.clause() + " ").orElse("");
    }

    String modifySetting(String assignments) {
        return "ALTER TABLE " + target() + " MODIFY SETTING " + assignments;
    }
}
