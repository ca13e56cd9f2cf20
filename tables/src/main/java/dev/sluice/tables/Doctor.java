package dev.sluice.tables;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what makes a table, or the target of one of its views, unsafe to retry, and mends it. */
public final class Doctor {
    /** The default of replicated tables. An entry takes some hundred bytes. */
    private static final int WINDOW = 10_000;

    private static final String MARKER_SIDE_EFFECTS =
            "ATTACH, REPLACE and MOVE PARTITION now need the same column in the other table; "
                    + "OPTIMIZE ... DEDUPLICATE keeps equal rows of different batches; MATERIALIZE COLUMN on it erases the markers";

    private static final String USER_TABLES = """
            SELECT database, name AS table FROM system.tables
            WHERE database = currentDatabase() AND (engine LIKE '%MergeTree' OR engine IN ('Null', 'Distributed'))
                AND NOT match(name, '^(sluice_|\\\\.inner)')
            ORDER BY name""";

    private final Queries db;
    private final Changes changes;
    private final Catalog catalog = new Catalog();

    /** A doctor whose statements run on the server that {@code db} reaches. */
    public Doctor(Queries db) {
        this(db, null);
    }

    /** A doctor whose statements run {@code ON CLUSTER}, unless that is null. */
    public Doctor(Queries db, @Nullable Cluster cluster) {
        this(Changes.on(db).onCluster(cluster));
    }

    /** A doctor whose statements go wherever {@code changes} sends them. */
    public Doctor(Changes changes) {
        this.db = changes.db();
        this.changes = changes;
    }

    /** The findings for the named tables or, if there are none, for those of the current database. */
    public List<Finding> examine(List<TableName> names) {
        return tables(names).stream()
                .flatMap(table -> findings(table).stream())
                .distinct()
                .toList();
    }

    /** The named tables or, if there are none, those of the current database that are written to directly. */
    public List<Table> tables(List<TableName> names) {
        List<TableName> chosen = names.isEmpty() ? Reads.exact(db, USER_TABLES).list(TableName.class) : names;
        List<Table> tables = new ArrayList<>(
                chosen.stream().map(name -> catalog.describe(db, name)).toList());
        if (names.isEmpty()) {
            // A view's target needs a window only, and is examined with the view's source.
            List<View> views =
                    tables.stream().flatMap(table -> table.allViews().stream()).toList();
            tables.removeIf(table -> views.stream()
                    .anyMatch(view -> view.target() != null
                            && table.name().equals(view.target().name())));
            // So is a shard's table, with its Distributed one.
            List<TableName> shards = tables.stream()
                    .flatMap(table -> table.shards().stream())
                    .map(Table::name)
                    .toList();
            tables.removeIf(table -> shards.contains(table.name()));
        }
        return tables;
    }

    /** The findings for one table and its views, with this doctor's statements. */
    public List<Finding> findings(Table table) {
        return examine(table, changes.cluster().orElse(null));
    }

    /** The findings for one table and its views. */
    public static List<Finding> examine(Table table) {
        return examine(table, null);
    }

    private static List<Finding> examine(Table table, @Nullable Cluster cluster) {
        String obstacle = table.placement().obstacle();
        if (!obstacle.isEmpty()) return List.of(unsafe(table.name(), obstacle, List.of(), ""));
        List<Finding> findings = new ArrayList<>();
        if (table.canHaveMarker()) {
            checkShards(table, cluster, findings);
            if (table.columns().stream().noneMatch(Marker::is)) findings.add(missingMarker(table, cluster));
            // On a cluster nothing is sent again under a used token, so windows play no part.
            if (!table.isLocalMergeTree()) return findings;
        }
        checkWindow(table, cluster, "a retry would store its rows again", findings);
        for (View view : table.allViews()) {
            if (view.target() == null) {
                findings.add(unsafe(
                        view.name(),
                        "this user cannot see the view or its target, so a retry cannot be proved safe for it",
                        List.of(),
                        ""));
            } else {
                checkWindow(
                        view.target(),
                        cluster,
                        "a retry would pass its rows through the view " + view.name() + " again",
                        findings);
            }
        }
        return findings;
    }

    /** Runs the finding's statements. */
    public void fix(Finding finding) {
        finding.fix().forEach(changes::run);
    }

    private static void checkShards(Table table, @Nullable Cluster cluster, List<Finding> findings) {
        for (int i = 0; i < table.shards().size(); i++) {
            Table shard = table.shards().get(i);
            if (shard.hasMarker()) continue;
            if (cluster != null
                    || shard.placement().server().equals(table.placement().server())) {
                findings.add(missingMarker(shard, cluster));
            } else {
                String problem =
                        "on shard %d it has no marker column; add --cluster %s, or run the doctor on that shard"
                                .formatted(
                                        i + 1,
                                        requireNonNull(table.placement().sharding())
                                                .cluster()
                                                .name());
                findings.add(unsafe(shard.name(), problem, List.of(), ""));
            }
        }
    }

    private static Finding unsafe(TableName table, String problem, List<String> fix, String sideEffects) {
        return new Finding(Check.RETRY, Finding.Severity.UNSAFE, table.toString(), problem, fix, sideEffects);
    }

    private static String alter(Table table, @Nullable Cluster cluster) {
        return "ALTER TABLE " + table.name().sql() + (cluster == null ? "" : " " + cluster.clause());
    }

    private static Finding missingMarker(Table table, @Nullable Cluster cluster) {
        if (table.columns().stream().anyMatch(column -> column.name().equals(Marker.COLUMN))) {
            return unsafe(
                    table.name(),
                    "its column " + Marker.COLUMN + " is not Sluice's marker; rename or drop it",
                    List.of(),
                    "");
        }
        String alter = alter(table, cluster);
        String column = alter + " ADD COLUMN IF NOT EXISTS " + Marker.DEFINITION;
        if (table.isSharded())
            return unsafe(
                    table.name(), "it has no marker column, so it cannot show that of its shards", List.of(column), "");
        return unsafe(
                table.name(),
                "it has no marker column, so after a crash nothing shows which rows of a batch it holds",
                List.of(
                        column
                                + ", ADD INDEX IF NOT EXISTS %1$s %1$s TYPE minmax GRANULARITY 1"
                                        .formatted(Marker.COLUMN),
                        alter + " MATERIALIZE INDEX " + Marker.COLUMN),
                MARKER_SIDE_EFFECTS);
    }

    private static void checkWindow(
            Table table, @Nullable Cluster cluster, String consequence, List<Finding> findings) {
        if (table.storesNothing() || table.window() > 0) return;
        if (table.isLocalMergeTree()) {
            String fix = alter(table, cluster) + " MODIFY SETTING " + Table.WINDOW_SETTING + " = " + WINDOW;
            String sideEffects = "an insert without a token, from any writer, is dropped if it equals a recent one";
            findings.add(unsafe(
                    table.name(), "it has no deduplication window, so " + consequence, List.of(fix), sideEffects));
        } else {
            findings.add(unsafe(
                    table.name(),
                    "Sluice cannot prove a retry safe on the "
                            + (table.isSharded() ? table.shards().getFirst() : table).engine() + " engine",
                    List.of(),
                    ""));
        }
    }
}
