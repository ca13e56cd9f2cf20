package dev.sluice.tables;

import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import java.util.Map;

/** Queries whose answer is relied on. A user's profile could otherwise cut it short, or serve it from a cache. */
public final class Reads {
    public static final Map<String, Object> WHOLE_AND_FRESH = Map.of(
            "limit", 0,
            "offset", 0,
            "final", 0,
            "use_query_cache", 0,
            "read_overflow_mode", "throw",
            "result_overflow_mode", "throw",
            "timeout_overflow_mode", "throw",
            "group_by_overflow_mode", "throw",
            "distinct_overflow_mode", "throw",
            "set_overflow_mode", "throw");

    private Reads() {}

    public static Query exact(Queries db, String sql) {
        return db.query(sql).settings(WHOLE_AND_FRESH);
    }
}
