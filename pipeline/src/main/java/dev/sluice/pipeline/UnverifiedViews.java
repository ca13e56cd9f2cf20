package dev.sluice.pipeline;

import dev.sluice.client.Queries;
import dev.sluice.tables.Table;
import dev.sluice.tables.View;
import java.util.ArrayList;
import java.util.List;

/** The table that lists the views which may lack or repeat the rows of a batch. */
final class UnverifiedViews {
    static final String TABLE = "sluice_unverified_views";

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
