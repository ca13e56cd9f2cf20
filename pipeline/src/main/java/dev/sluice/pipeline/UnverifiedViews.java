package dev.sluice.pipeline;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.Reads;
import dev.sluice.tables.Table;
import dev.sluice.tables.View;
import java.util.ArrayList;
import java.util.List;

/** The table that lists the views which may lack or repeat the rows of a batch. */
public final class UnverifiedViews {
    static final String TABLE = View.UNVERIFIED_TABLE;

    private static final OwnTables.Definition DEFINITION =
            new OwnTables.Definition(TABLE, """
            at DateTime64(3, 'UTC') DEFAULT now64(),
            pipeline LowCardinality(String),
            `table` LowCardinality(String),
            view LowCardinality(String),
            batch UInt64,
            marker UInt64""", "ReplacingMergeTree", "(view, marker)");

    private record Entry(String pipeline, String table, String view, long batch, long marker) {}

    private UnverifiedViews() {}

    /** How many of a pipeline's batches a view may lack or repeat. */
    public record Count(String pipeline, String view, long batches) {}

    public static List<Count> counts(Queries db) {
        if (!OwnTables.exists(db, DEFINITION)) return List.of();
        String sql = "SELECT pipeline, view, uniqExact(batch) AS batches FROM " + TABLE + " GROUP BY pipeline, view";
        return Reads.exact(db, sql).list(Count.class);
    }

    static void report(Queries db, String pipeline, Table table, long key, List<Long> markers) {
        OwnTables.create(db, () -> table, DEFINITION);
        List<Entry> entries = new ArrayList<>();
        for (View view : table.allViews()) {
            for (long marker : markers)
                entries.add(
                        new Entry(pipeline, table.name().toString(), view.name().toString(), key, marker));
        }
        db.insert(TABLE, entries);
    }
}
