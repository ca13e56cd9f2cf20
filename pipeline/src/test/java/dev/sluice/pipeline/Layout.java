package dev.sluice.pipeline;

/** The kinds of table in the simulation. All have the columns id, p and v, and all but two are partitioned by p. */
enum Layout {
    MARKER(true, false, "MergeTree", "p"),
    MARKER_AND_VIEW(true, true, "MergeTree", "p"),
    WINDOW(false, false, "MergeTree", "p"),
    WINDOW_AND_VIEW(false, true, "MergeTree", "p"),
    UNPARTITIONED(true, true, "MergeTree", ""),
    BY_MOMENT(true, true, "MergeTree", "now"),
    BY_MOMENT_AND_FIELD(true, false, "MergeTree", "(now, p)"),
    REPLACING(false, false, "ReplacingMergeTree(v)", "p"),
    REPLACING_BY_MOMENT(false, false, "ReplacingMergeTree(now)", "p"),
    /** Two shards, for the even and the odd ids. */
    SHARDED(true, true, "Distributed", "(id % 2, p)"),
    /** Two replicas, either of which may answer a connection. */
    REPLICATED(true, true, "ReplicatedMergeTree", "p");

    final boolean marker;
    final boolean view;
    final String engine;
    final String key;

    Layout(boolean marker, boolean view, String engine, String key) {
        this.marker = marker;
        this.view = view;
        this.engine = engine;
        this.key = key;
    }

    long partition(long id, long p, long moment) {
        return (this == SHARDED ? 10 * (id % 2) : 0)
                + (key.contains("p") ? p : 0)
                + (key.contains("now") ? 100 * moment : 0);
    }
}
