package dev.sluice.client.proof;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The settings that an insert pins, whatever the user's profile says. Each guards against a way to lose or double rows. */
public final class InsertSettings {
    private static final long HUGE = 1_000_000_000;

    private InsertSettings() {}

    /** For any insert: its success means that the rows are in the table and in its views. */
    public static Map<String, Object> of(String token) {
        Map<String, Object> settings = new LinkedHashMap<>();
        settings.put("async_insert", 0);
        // A table's own async_insert overrides the line above.
        settings.put("wait_for_async_insert", 1);
        settings.put("distributed_foreground_insert", 1);
        settings.put("materialized_views_ignore_errors", 0);
        // With "break", an insert that runs out of time stores nothing and reports success.
        settings.put("timeout_overflow_mode", "throw");
        // Without a token of its own, an insert that equals an earlier one is dropped as a retry.
        settings.put("insert_deduplication_token", token);
        return settings;
    }

    /** Whether {@link #of} decides a setting, under this name or an older one. */
    public static boolean isPinned(String name) {
        return of("").containsKey(name) || name.equals("insert_distributed_sync");
    }

    /** Those of {@link #fenced} that must hold on a shard too, for it to store its share at once and whole. */
    public static Map<String, Object> forShards() {
        Map<String, Object> settings = fenced("check", Duration.ZERO);
        settings.keySet()
                .removeIf(name -> !name.matches(
                        "async_insert|timeout_overflow_mode|materialized_views_.*|.*insert_block.*|.*_token"));
        return settings;
    }

    /** For an insert of one block that may be sent again, and whose rows must arrive within {@code limit}. */
    public static Map<String, Object> fenced(String token, Duration limit) {
        Map<String, Object> settings = of(token);
        // The token must count, on every path and in every view.
        settings.put("deduplicate_insert", "enable");
        settings.put("insert_deduplicate", 1);
        settings.put("deduplicate_insert_select", "force_enable");
        settings.put("deduplicate_blocks_in_dependent_materialized_views", 1);
        // One block must stay one block, so that each table partition takes its share whole.
        settings.put("use_strict_insert_block_limits", 0);
        settings.put("max_insert_block_size", HUGE);
        settings.put("max_insert_block_size_bytes", 0);
        settings.put("min_insert_block_size_rows", HUGE);
        settings.put("min_insert_block_size_bytes", 0);
        settings.put("max_partitions_per_insert_block", 0);
        // Through a Distributed table, the key alone chooses the shard, and any shard's error names its source.
        settings.put("insert_shard_id", 0);
        settings.put("prefer_localhost_replica", 0);
        // The fence: an insert whose rows come late fails, and then frees its query id.
        settings.put("max_execution_time", limit.toSeconds());
        settings.put("receive_timeout", limit.toSeconds());
        // A limit must fail the insert. It must never cut it short and report success.
        settings.putAll(Reads.WHOLE_AND_FRESH);
        return settings;
    }
}
