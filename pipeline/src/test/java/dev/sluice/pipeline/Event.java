package dev.sluice.pipeline;

/** What can strike at a step of a simulation. */
enum Event {
    CRASH,
    LOST_CONNECTION,
    /** The group deals its partitions out anew, and waits for nobody. */
    REBALANCE,
    /** The worker stops for a while, and is expelled from its group. */
    STALL,
    SERVER_KILLED,
    WINDOWS_OVERFLOW,
    OVERFLOW_DROPPED,
    ROWS_DELETED,
    TOO_MANY_PARTS,
    STORAGE_ERROR,
    TIME_LIMIT,
    VIEW_THROWS,
    VIEW_MODIFIED,
    MARKER_ADDED,
    // Only these three may make a message unsure on a table with the marker.
    CONSTRAINT_ADDED,
    TYPE_NARROWED,
    TABLE_REPLACED
}
