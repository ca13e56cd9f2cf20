package dev.sluice.client.proof;

import static java.util.Map.entry;

import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import java.util.Map;

/** Queries whose answer is relied on. A user's profile could otherwise cut it short, or serve it from a cache. */
public final class Reads {
    /** The settings that make a limit fail a statement, and that keep caches and other replicas out of it. */
    public static final Map<String, Object> WHOLE_AND_FRESH = Map.ofEntries(
            entry("limit", 0),
            entry("offset", 0),
            entry("final", 0),
            entry("use_query_cache", 0),
            entry("skip_unavailable_shards", 0),
            entry("allow_experimental_parallel_reading_from_replicas", 0),
            entry("read_overflow_mode", "throw"),
            entry("read_overflow_mode_leaf", "throw"),
            entry("result_overflow_mode", "throw"),
            entry("timeout_overflow_mode", "throw"),
            entry("group_by_overflow_mode", "throw"),
            entry("sort_overflow_mode", "throw"),
            entry("distinct_overflow_mode", "throw"),
            entry("set_overflow_mode", "throw"));

    private Reads() {}

    /** A query with those settings. */
    public static Query exact(Queries db, String sql) {
        return db.query(sql).settings(WHOLE_AND_FRESH);
    }
}
