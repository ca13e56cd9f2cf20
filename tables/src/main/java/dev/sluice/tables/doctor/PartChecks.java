package dev.sluice.tables.doctor;

import static dev.sluice.tables.Finding.Severity.WARNING;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Check;
import dev.sluice.tables.Finding;
import dev.sluice.tables.SystemTables;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.TableSettings;
import dev.sluice.tables.doctor.Store.Partition;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Whether the server's work in the background keeps up with a table. */
final class PartChecks {
    private static final int MANY_PARTITIONS = 1000;
    /** The server's default for the partitions that one insert may touch. */
    private static final int SOME_PARTITIONS = 100;

    private static final long SMALL_PARTITION_BYTES = 1 << 20;

    private static final String STUCK_MUTATIONS = """
            mutation_id AS id, command, parts_to_do, leftUTF8(latest_fail_reason, 300) AS failure FROM system.mutations
            WHERE database = {database:String} AND table = {table:String} AND NOT is_done
                AND (latest_fail_reason != '' OR create_time < now() - INTERVAL 1 HOUR)
            ORDER BY create_time, mutation_id LIMIT 1""";

    record Mutation(int shard, String id, String command, long partsToDo, String failure)
            implements SystemTables.OfShard {}

    private PartChecks() {}

    /** The server judges a table by its partition with the most parts. */
    static List<Finding> parts(Store store, TableSettings tableSettings, User user) {
        Partition fullest = store.partitions().stream()
                .max(Comparator.comparingLong(Partition::parts))
                .orElse(null);
        if (fullest == null) return List.of();
        Map<String, String> settings = tableSettings.of(store.table().engineClause());
        long delay = limit("parts_to_delay_insert", settings, user);
        long refuse = limit("parts_to_throw_insert", settings, user);
        long large = TableSettings.number(settings, "max_avg_part_size_for_too_many_parts");
        if (2 * fullest.parts() < Math.min(delay, refuse) || fullest.parts() == 1) return List.of();
        if (large > 0 && fullest.bytes() / fullest.parts() > large) return List.of();
        return List.of(Check.PARTS
                .found(
                        WARNING,
                        store.place(),
                        "its partition %s has %d parts; inserts are slowed from %d and refused from %d, so merges are stopped or inserts too small"
                                .formatted(fullest.id(), fullest.parts(), delay, refuse))
                .fixedBy(
                        "SYSTEM START MERGES " + store.onCluster()
                                + store.table().name().sql(),
                        "OPTIMIZE TABLE " + store.target() + " PARTITION ID " + Sql.string(fullest.id()))
                .withSideEffects("the partition is written again"));
    }

    static long limit(String name, Map<String, String> settings, User user) {
        long own = TableSettings.number(user.settings(), name);
        return own > 0 ? own : TableSettings.number(settings, name);
    }

    static List<Finding> partitions(Store store) {
        int count = store.partitions().size();
        long bytes = store.partitions().stream().mapToLong(Partition::bytes).sum();
        if (count <= SOME_PARTITIONS || (count <= MANY_PARTITIONS && bytes / count >= SMALL_PARTITION_BYTES))
            return List.of();
        Table table = store.table();
        String problem =
                "PARTITION BY %s has made %d partitions of %d bytes on average; an insert writes a part to each one that it touches, and merges never join them, so copy it to a table with a coarser key"
                        .formatted(table.partitionKey(), count, bytes / count);
        Finding finding = Check.PARTITIONS.found(WARNING, store.place(), problem);
        String oldKey = " PARTITION BY " + table.partitionKey() + " ";
        // Other engines would merge rows that were apart, and on a cluster each server needs its own copy.
        if (!table.engine().equals("MergeTree")
                || store.changes().cluster().isPresent()
                || !table.engineClause().contains(oldKey)) return List.of(finding);
        String name = table.name().sql();
        String copy = new TableName(table.name().database(), table.name().table() + "_repartitioned").sql();
        String columns = table.columns().stream()
                .filter(TableColumn::isStored)
                .map(column -> Sql.identifier(column.name()))
                .collect(joining(", "));
        return List.of(finding.fixedBy(
                        "CREATE TABLE %s AS %s ENGINE = %s"
                                .formatted(
                                        copy,
                                        name,
                                        table.engineClause()
                                                .replace(oldKey, " PARTITION BY " + coarserKey(table) + " ")),
                        "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s SETTINGS insert_allow_materialized_columns = 1, max_partitions_per_insert_block = 0"
                                .formatted(copy, columns, name),
                        "EXCHANGE TABLES " + name + " AND " + copy)
                .withSideEffects("rows that arrive meanwhile stay in the old table, now " + copy
                        + ", so stop the writers first"));
    }

    private static String coarserKey(Table table) {
        return table.inputsOf(table.partitionKey(), column -> false).stream()
                .filter(column -> column.type().startsWith("Date"))
                .map(column -> "toYYYYMM(" + Sql.identifier(column.name()) + ")")
                .filter(monthly ->
                        !monthly.replace("`", "").equals(table.partitionKey().replace("`", "")))
                .findFirst()
                .orElse("tuple()");
    }

    /** Only the first, since those behind it fail or wait because of it. */
    static List<Finding> mutations(Store store) {
        TableName name = store.table().name();
        return store.system().rows(STUCK_MUTATIONS, Mutation.class, store.shard(), name).stream()
                .map(mutation -> Check.MUTATIONS
                        .found(
                                WARNING,
                                store.place(),
                                "the mutation %s has %d parts to go, holds up later ones, and %s"
                                        .formatted(
                                                mutation.command,
                                                mutation.partsToDo,
                                                mutation.failure.isEmpty()
                                                        ? "is over an hour old"
                                                        : "fails: " + mutation.failure))
                        // Shards number their mutations apart.
                        .fixedBy(
                                "KILL MUTATION %sWHERE database = %s AND table = %s AND mutation_id = %s AND command = %s"
                                        .formatted(
                                                store.onCluster(),
                                                Sql.string(name.database()),
                                                Sql.string(name.table()),
                                                Sql.string(mutation.id),
                                                Sql.string(mutation.command)))
                        .withSideEffects("the parts that it has changed stay changed"))
                .toList();
    }
}
