package dev.sluice.tables;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.TableName;
import java.util.ArrayList;
import java.util.List;

/** Finds what makes a table, or the target of one of its views, unsafe to retry, and mends it. */
public final class Doctor {
    /** The default of replicated tables. An entry takes some hundred bytes. */
    private static final int WINDOW = 10_000;

    private static final String MARKER_SIDE_EFFECTS =
            "ATTACH, REPLACE and MOVE PARTITION now need the same column in the other table; "
                    + "OPTIMIZE ... DEDUPLICATE keeps equal rows of different batches; MATERIALIZE COLUMN on it erases the markers";

    private static final String USER_TABLES = """
            SELECT database, name AS table FROM system.tables
            WHERE database = currentDatabase() AND (engine LIKE '%MergeTree' OR engine = 'Null')
                AND NOT match(name, '^(sluice_|\\\\.inner)')
            ORDER BY name""";

    private final Queries db;
    private final Catalog catalog = new Catalog();

    public Doctor(Queries db) {
        this.db = db;
    }

    /** The findings for the named tables or, if there are none, for those of the current database. */
    public List<Finding> examine(List<TableName> names) {
        List<TableName> chosen = names.isEmpty() ? Reads.exact(db, USER_TABLES).list(TableName.class) : names;
        List<Table> tables = new ArrayList<>(
                chosen.stream().map(name -> catalog.describe(db, name)).toList());
        if (names.isEmpty()) {
            // A view's target needs a window only, and is examined with the view's source.
            List<View> views =
                    tables.stream().flatMap(table -> table.allViews().stream()).toList();
            tables.removeIf(table -> views.stream().anyMatch(view -> table.equals(view.target())));
        }
        return tables.stream()
                .flatMap(table -> examine(table).stream())
                .distinct()
                .toList();
    }

    /** The findings for one table and its views. */
    public static List<Finding> examine(Table table) {
        List<Finding> findings = new ArrayList<>();
        if (table.canHaveMarker() && !table.hasMarker()) findings.add(missingMarker(table));
        checkWindow(table, "a retry would store its rows again", findings);
        for (View view : table.allViews()) {
            if (view.target() == null) {
                findings.add(new Finding(
                        view.name(),
                        "this user cannot see the view or its target, so a retry cannot be proved safe for it",
                        List.of(),
                        ""));
            } else {
                checkWindow(
                        view.target(),
                        "a retry would pass its rows through the view " + view.name() + " again",
                        findings);
            }
        }
        return findings;
    }

    /** Runs the finding's statements. */
    public void fix(Finding finding) {
        finding.fix().forEach(db::execute);
    }

    private static Finding missingMarker(Table table) {
        if (table.columns().stream().anyMatch(column -> column.name().equals(Marker.COLUMN))) {
            return new Finding(
                    table.name(),
                    "its column " + Marker.COLUMN + " is not Sluice's marker; rename or drop it",
                    List.of(),
                    "");
        }
        String alter = "ALTER TABLE " + table.name().sql();
        return new Finding(
                table.name(),
                "it has no marker column, so after a crash nothing shows which rows of a batch it holds",
                List.of(
                        alter + " ADD COLUMN IF NOT EXISTS " + Marker.DEFINITION
                                + ", ADD INDEX IF NOT EXISTS %1$s %1$s TYPE minmax GRANULARITY 1"
                                        .formatted(Marker.COLUMN),
                        alter + " MATERIALIZE INDEX " + Marker.COLUMN),
                MARKER_SIDE_EFFECTS);
    }

    private static void checkWindow(Table table, String consequence, List<Finding> findings) {
        if (table.storesNothing() || table.window() > 0) return;
        if (table.isLocalMergeTree()) {
            String fix =
                    "ALTER TABLE " + table.name().sql() + " MODIFY SETTING " + Table.WINDOW_SETTING + " = " + WINDOW;
            String sideEffects = "an insert without a token, from any writer, is dropped if it equals a recent one";
            findings.add(new Finding(
                    table.name(), "it has no deduplication window, so " + consequence, List.of(fix), sideEffects));
        } else {
            findings.add(new Finding(
                    table.name(),
                    "Sluice cannot prove a retry safe on the " + table.engine() + " engine",
                    List.of(),
                    ""));
        }
    }
}
