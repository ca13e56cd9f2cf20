package dev.sluice.tables.rollup;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.ServerException;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Replicas;
import dev.sluice.tables.RollupNote;
import dev.sluice.tables.Table;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Makes a rollup's table and feed, and counts the source's rows while inserts go on.
 *
 * <p>An insert keeps the views and the columns that it found when it was opened, so no moment parts old rows from new
 * ones. A hidden column does: it is 0 until every insert passes through the view, the view counts the rows that have 1,
 * and the backfill those that have 0. Afterwards the column is dropped.
 */
final class Creation {
    /** Marks a rollup as incomplete whose source has no hidden column. */
    static final String NO_FLAG = "_sluice_fed_none";

    /** With another window than its source's, the rollup would count an insert that the source drops, or the reverse. */
    private static final Pattern SHARED_SETTINGS =
            Pattern.compile("\\b(\\w*deduplication_window\\w*|fsync_after_insert|fsync_part_directory) = '?\\w+'?");

    private final Site site;
    private final Changes changes;
    private final Rollup rollup;
    private final Table source;
    private final Aggregation aggregation;
    private final Upkeep upkeep;

    Creation(Site site, Rollup rollup, Table source, Aggregation aggregation, Upkeep upkeep) {
        this.site = site;
        this.rollup = rollup;
        this.source = source;
        this.aggregation = aggregation;
        this.upkeep = upkeep;
        changes = site.changes();
    }

    /** Returns the rollup, which is not yet marked as complete and has no reading view. */
    StoredRollup runOrUndo() {
        try {
            return run();
        } catch (ServerException refusal) {
            // A view whose expression throws would fail the source's inserts.
            upkeep.lock();
            StoredRollup.find(site, rollup.name()).ifPresent(partial -> remove(partial, upkeep));
            throw refusal;
        }
    }

    private StoredRollup run() {
        String flag = "_sluice_fed_" + Upkeep.freshName();
        RollupNote note = rollup.toNote()
                .with(
                        RollupNote.CLUSTER,
                        changes.cluster().stream().map(all -> all.name()).toList())
                .with(StoredRollup.BACKFILLING, flag);
        createTable(note);

        String alterSource = "ALTER TABLE " + changes.target(rollup.source());
        step(alterSource + " ADD COLUMN " + flag + " UInt8 MATERIALIZED 0");
        step("CREATE MATERIALIZED VIEW %s TO %s AS %s"
                .formatted(changes.target(rollup.feed()), rollup.states().sql(), aggregation.feed(flag + " = 1")));
        // Parts from before the column have it computed when they are read or merged, which is outside any query.
        step(alterSource + " MODIFY COLUMN " + flag + " UInt8 MATERIALIZED queryID() != ''");

        site.catchUp(rollup.source());
        for (Extent extent : site.extents(rollup.source())) {
            upkeep.lock();
            site.insert(
                    rollup.states(),
                    aggregation.states(Aggregation.inPartition(extent.id()) + " AND " + flag + " = 0"));
        }

        step("ALTER TABLE " + changes.target(rollup.feed()) + " MODIFY QUERY " + aggregation.feed(""));
        dropFlag(site, rollup, flag);
        return new StoredRollup(site, rollup, note, "");
    }

    private void createTable(RollupNote note) {
        String columns = aggregation.columns().stream()
                .map(column -> Sql.identifier(column.name()) + " " + column.type())
                .collect(joining(", "));
        List<String> settings = SHARED_SETTINGS
                .matcher(source.engineClause())
                .results()
                .map(MatchResult::group)
                .toList();
        upkeep.run("CREATE TABLE %s (%s) ENGINE = %sAggregatingMergeTree PARTITION BY %s ORDER BY (%s)%s COMMENT %s"
                .formatted(
                        changes.target(rollup.states()),
                        columns,
                        Replicas.isEngine(source.engine()) ? "Replicated" : "",
                        StoredRollup.PARTITION,
                        rollup.keys().stream()
                                .map(key -> Sql.identifier(key.name()))
                                .collect(joining(", ")),
                        settings.isEmpty() ? "" : " SETTINGS " + String.join(", ", settings),
                        Sql.string(note.comment())));
    }

    private void step(String statement) {
        upkeep.run(statement);
        site.awaitInserts(rollup.source());
    }

    /** Removes a rollup, and any column that its backfill left in the source. The note goes last, so this can be repeated. */
    static void remove(StoredRollup stored, Upkeep upkeep) {
        Rollup rollup = stored.declaration();
        Site site = stored.site();
        for (TableName view : List.of(rollup.name(), rollup.feed())) {
            if (site.find(view).filter(entry -> entry.engine().endsWith("View")).isPresent()) upkeep.drop(view);
        }
        site.awaitInserts(rollup.source());
        if (site.find(rollup.source()).isPresent())
            stored.note()
                    .one(StoredRollup.BACKFILLING)
                    .filter(flag -> !flag.equals(NO_FLAG))
                    .ifPresent(flag -> dropFlag(site, rollup, flag));
        upkeep.drop(rollup.states());
    }

    /**
     * The column is gone at once. Its files go in the background, so stopped merges do not keep this waiting.
     *
     * <p>An insert that was open during a plain drop would write the column into a part that the drop does not cover, and
     * a MergeTree's later mutations would fail on that part. So it first becomes an alias, which no insert writes.
     */
    static void dropFlag(Site site, Rollup rollup, String flag) {
        String alter = "ALTER TABLE " + site.changes().target(rollup.source()) + " ";
        String modify = "MODIFY COLUMN IF EXISTS " + Sql.identifier(flag) + " UInt8 ";
        String drop = "DROP COLUMN IF EXISTS " + Sql.identifier(flag);
        Map<String, Integer> background = Map.of("alter_sync", 0, "mutations_sync", 0);
        if (site.find(rollup.source())
                .filter(entry -> entry.engine().equals("MergeTree"))
                .isEmpty()) {
            site.changes().run(alter + drop, background);
        } else if (site.dialect().chainsAlterCommands()) {
            site.changes().run(alter + modify + "ALIAS 0");
            site.awaitInserts(rollup.source());
            // Dropping an alias would leave its files.
            site.changes().run(alter + modify + "MATERIALIZED 0, " + drop, background);
        } else {
            site.changes().run(alter + modify + "MATERIALIZED 0");
        }
    }
}
