package dev.sluice.tables.rollup;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.Query;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.RollupNote;
import java.util.List;
import java.util.Optional;

/** A rollup as it was found on the server, and the means to read it. */
public final class StoredRollup {
    /** The column of the rollup's table that holds the id of the source's partition. */
    public static final String PARTITION = "_source_partition";
    /** The column that counts the source's rows. */
    static final String ROWS = "_source_rows";
    /** In the note: the source's helper column. It is there until the backfill is complete. */
    static final String BACKFILLING = "backfilling";
    /** In the note: a partition whose rebuild has not been seen to succeed. */
    static final String DOUBT = "doubt";

    private final Site site;
    private final Rollup declaration;
    private final RollupNote note;
    private final String uuid;

    StoredRollup(Site site, Rollup declaration, RollupNote note, String uuid) {
        this.site = site;
        this.declaration = declaration;
        this.note = note;
        this.uuid = uuid;
    }

    static Optional<StoredRollup> find(Site site, TableName name) {
        return site.find(new Rollup(name, name, List.of(), List.of()).states())
                .flatMap(entry -> RollupNote.parse(entry.comment())
                        .map(note -> new StoredRollup(
                                site.on(note.one(RollupNote.CLUSTER).map(Cluster::new)),
                                Rollup.from(name, note),
                                note,
                                entry.uuid())));
    }

    /** The declaration, with each table's database. */
    public Rollup declaration() {
        return declaration;
    }

    /** Differs for another rollup of the same name. */
    public String identity() {
        return uuid;
    }

    /** Whether the rows are on several servers, whose block numbers say nothing of the order of inserts. */
    public boolean isOnCluster() {
        return site.changes().cluster().isPresent();
    }

    /** The partitions of the rollup's table. This reads none of its rows. */
    public List<Extent> extents() {
        return site.extents(declaration.states());
    }

    /** What stands in a FROM clause for the rows of the rollup's table. */
    public String states() {
        return site.rowsOf(declaration.states());
    }

    /** The quoted keys, with commas between them. */
    public String keys() {
        return declaration.keys().stream()
                .map(key -> Sql.identifier(key.name()))
                .collect(joining(", "));
    }

    /** The query of the reading view, over the rows of the rollup's table that meet a condition, or all if it is empty. */
    public String select(String condition) {
        String measures = declaration.measures().stream()
                .map(measure -> merged(measure) + " AS " + Sql.identifier(measure.name()))
                .collect(joining(", "));
        return "SELECT %s, %s FROM %s%s GROUP BY %1$s"
                .formatted(keys(), measures, states(), condition.isEmpty() ? "" : " WHERE " + condition);
    }

    /** A query on the rollup's server, which no profile can cut short. */
    public Query read(String sql) {
        return site.read(sql);
    }

    static String merged(Measure measure) {
        return measure.call("Merge", Sql.identifier(measure.name()));
    }

    boolean isComplete() {
        return note.one(BACKFILLING).isEmpty();
    }

    Site site() {
        return site;
    }

    RollupNote note() {
        return note;
    }
}
