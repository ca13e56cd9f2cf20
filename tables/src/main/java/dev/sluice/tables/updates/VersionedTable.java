package dev.sluice.tables.updates;

import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Brackets;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.TableException;
import java.util.Map;

/**
 * A ReplacingMergeTree with a version column, whose rows change by getting new versions. It is thread-safe.
 *
 * {@snippet :
 * var status = VersionedTable.of(db, "bet_status");
 * status.update("bet_id = {id:UInt64}").param("id", 7).set("status", "won").set("settled_at", Instant.now()).apply();
 * }
 */
public final class VersionedTable {
    /** With any of these on, an old version can pass a condition that the latest one fails. */
    private static final Map<String, Object> LATEST_ONLY = Map.of(
            "optimize_move_to_prewhere_if_final", 0,
            "use_skip_indexes_if_final", 0,
            "do_not_merge_across_partitions_select_final", 0);

    private final Queries db;
    private final TableName name;
    private final Catalog catalog = new Catalog();

    private VersionedTable(Queries db, TableName name) {
        this.db = db;
        this.name = name;
    }

    /**
     * The table {@code table} or {@code database.table}.
     *
     * @throws TableException if its rows have no versions
     */
    public static VersionedTable of(Queries db, String table) {
        var versioned = new VersionedTable(db, TableName.parse(table));
        versioned.newRows();
        return versioned;
    }

    /** Starts a change of the rows whose latest version meets an SQL condition, which may have parameters. */
    public Update update(String condition) {
        return new Update(db, newRows(), condition);
    }

    /**
     * Starts the deletion of such rows.
     *
     * @throws TableException if the engine names no column for that
     */
    public Update delete(String condition) {
        NewRows rows = newRows();
        String flag = rows.table()
                .deletedColumn()
                .orElseThrow(() -> new TableException(name + " cannot mark a row as deleted; that takes"
                        + " ReplacingMergeTree(version, is_deleted), with is_deleted UInt8"));
        return new Update(db, rows, condition).set(flag, 1);
    }

    /** The latest version of each row that meets the condition and is not deleted, merged yet or not. */
    public Query latest(String condition) {
        return reading(db, "SELECT * " + latest(name, condition));
    }

    /** The FROM and WHERE of such a read. */
    static String latest(TableName table, String condition) {
        if (condition.isBlank()) throw new IllegalArgumentException("the condition is empty; for all rows, write 1");
        return "FROM " + table.sql() + " FINAL WHERE " + bracketed(condition);
    }

    static String bracketed(String expression) {
        if (!Brackets.holdOneExpression(expression))
            throw new IllegalArgumentException(
                    Sql.string(expression) + " is not one whole expression; check its brackets, quotes and commas");
        // It may end in a comment.
        return "(" + expression + "\n)";
    }

    static Query reading(Queries db, String sql) {
        return Reads.exact(db, sql).settings(LATEST_ONLY);
    }

    /** Described for each update, since a column that is left out would lose its value. */
    private NewRows newRows() {
        return new NewRows(catalog.describe(db, name));
    }
}
