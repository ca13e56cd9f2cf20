package dev.sluice.tables.doctor;

import static dev.sluice.tables.Finding.Severity.UNSAFE;
import static dev.sluice.tables.Finding.Severity.WARNING;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Check;
import dev.sluice.tables.EngineClause;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Finding.Severity;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.TableSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What can undo a retry or an acknowledged insert, on a table that has passed the quick checks. */
final class RetryChecks {
    /** How late a retry is expected to come. A window must last twice as long. */
    static final int RETRY_SECONDS = 300;

    private static final int USUAL_WINDOW = 10_000;
    private static final int USUAL_WINDOW_SECONDS = 3600;
    private static final String WINDOW_SECONDS = "replicated_deduplication_window_seconds";

    private RetryChecks() {}

    static List<Finding> window(Store store, TableSettings tableSettings) {
        Map<String, String> settings = tableSettings.of(store.table().engineClause());
        boolean replicated = !store.table().isLocalMergeTree();
        String setting = (replicated ? "" : "non_") + "replicated_deduplication_window";
        long window = TableSettings.number(settings, setting);
        long recent = store.partitions().stream()
                .mapToLong(Store.Partition::recentParts)
                .sum();
        List<Finding> findings = new ArrayList<>();
        // The quick checks report a plain table that has no window at all.
        if (window == 0 ? replicated : 2 * recent > window) {
            String cause = "its window remembers %d parts, and it took %d in the last %d minutes"
                    .formatted(window, recent, RETRY_SECONDS / 60);
            findings.add(doubled(Check.WINDOW, store.table(), store.place(), cause + ", so a late retry")
                    .fixedBy(store.modifySetting(setting + " = " + Math.max(USUAL_WINDOW, 10 * recent))));
        }
        long seconds = TableSettings.number(settings, WINDOW_SECONDS);
        if (replicated && seconds < 2 * RETRY_SECONDS) {
            String cause = "its window forgets a token after " + seconds + " seconds, so a later retry";
            findings.add(doubled(Check.WINDOW, store.table(), store.table().name(), cause)
                    .fixedBy(store.modifySetting(WINDOW_SECONDS + " = " + USUAL_WINDOW_SECONDS)));
        }
        return findings;
    }

    static List<Finding> partitionClock(Store store) {
        Table table = store.table();
        return table.inputsOf(table.partitionKey(), TableColumn::isComputed).stream()
                .filter(TableColumn::varies)
                .map(column -> doubled(
                                Check.PARTITION_CLOCK,
                                table,
                                table.name(),
                                "its partition key reads %s %s %s, so a retry that falls in another partition"
                                        .formatted(column.name(), column.kind(), column.expression()))
                        .fixedBy("ALTER TABLE %s MODIFY COLUMN %s REMOVE %s"
                                .formatted(store.target(), Sql.identifier(column.name()), column.kind()))
                        .withSideEffects("a row that does not give " + column.name()
                                + " gets zero there, so first make every writer send it"))
                .toList();
    }

    /** The marker protects Sluice's own inserts, whatever the token does. */
    private static Finding doubled(Check check, Table table, Object subject, String retry) {
        Severity severity = table.hasMarker() ? WARNING : UNSAFE;
        return check.found(
                severity,
                subject,
                retry + (severity == WARNING ? " by a writer other than Sluice" : "") + " is stored again");
    }

    /** Whether this is the obstacle that {@link #shardingKey} has a fix for. */
    static boolean hasRandomKey(Table table) {
        return table.placement().obstacle().startsWith("its sharding key");
    }

    static List<Finding> shardingKey(Table table, Changes changes) {
        if (!hasRandomKey(table)) return List.of();
        List<String> arguments = EngineClause.arguments(table.engineClause());
        Table shard = table.shards().getFirst();
        List<String> steady = Stream.concat(
                        shard.inputsOf(shard.sortingKey(), column -> false).stream(),
                        shard.sortingKey().isEmpty() ? shard.columns().stream() : Stream.empty())
                .filter(column -> column.isWritable() && column.isStored() && !column.varies())
                .filter(column ->
                        !column.type().contains("Nullable") && !column.name().equals(Marker.COLUMN))
                .map(column -> Sql.identifier(column.name()))
                .toList();
        Finding finding =
                Check.SHARDING_KEY.found(UNSAFE, table.name(), table.placement().obstacle());
        if (steady.isEmpty()) return List.of(finding);
        String clause = table.engineClause();
        int key = clause.indexOf(
                arguments.get(3), String.join(", ", arguments.subList(0, 3)).length());
        TableName local = shard.name();
        return List.of(finding.fixedBy("CREATE OR REPLACE TABLE %s AS %s ENGINE = %scityHash64(%s)%s"
                        .formatted(
                                changes.target(table.name()),
                                local.sql(),
                                clause.substring(0, key),
                                String.join(", ", steady),
                                clause.substring(key + arguments.get(3).length())))
                .withSideEffects(
                        "stored rows stay on their shards; rows that it has queued are lost, so stop its writers"
                                + " and run SYSTEM FLUSH DISTRIBUTED first"));
    }

    static List<Finding> fsync(Store store, TableSettings tableSettings) {
        Map<String, String> settings = tableSettings.of(store.table().engineClause());
        boolean syncs = TableSettings.isOn(settings, "fsync_after_insert")
                && TableSettings.isOn(settings, "fsync_part_directory");
        if (syncs || !store.table().isLocalMergeTree()) return List.of();
        return List.of(Check.FSYNC
                .found(
                        WARNING,
                        store.table().name(),
                        "inserts are not synced to disk, so a power cut can take the last ones")
                .fixedBy(store.modifySetting("fsync_after_insert = 1, fsync_part_directory = 1"))
                .withSideEffects("each insert waits for the disk"));
    }

    static List<Finding> quorum(Store store, User user) {
        boolean waits = !user.settings().getOrDefault("insert_quorum", "0").matches("[01]");
        if (waits || !store.table().engine().startsWith("Replicated")) return List.of();
        return List.of(Check.QUORUM
                .found(
                        WARNING,
                        store.table().name(),
                        "an insert by " + user.name()
                                + " is acknowledged by one replica, so losing that server can take the last ones")
                .fixedBy(User.addSettings(user.name(), "quorum", "insert_quorum = 'auto'", store.changes()))
                .withSideEffects("inserts fail unless most replicas are up"));
    }
}
