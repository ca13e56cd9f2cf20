package dev.sluice.pipeline;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.IntegerColumn;
import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.tables.Marker;
import dev.sluice.tables.TableColumn;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * How a batch's rows travel so that the server applies defaults row by row. A native block has no way to leave a value
 * out, so a column that only some rows left out goes with a mask, and the statement repeats its default expression.
 */
final class WireRows {
    /** What {@link #with} relies on. */
    static final Map<String, Object> SETTINGS =
            Map.of("short_circuit_function_evaluation", "enable", "cast_keep_nullable", 0, "insert_null_as_default", 0);

    private final List<String> plainNames = new ArrayList<>();
    private final List<Column> plainColumns = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private final StringJoiner aliases = new StringJoiner(", ", "WITH ", "");

    WireRows(Rows rows) {
        for (TableColumn column : rows.table().columns()) {
            if (column.name().equals(Marker.COLUMN)) continue;
            aliases.add(expression(rows, column) + " AS " + Sql.identifier(column.name()));
        }
        // A block without columns has no rows either.
        if (columns.isEmpty()) send(mask(new BitSet(), rows.size()));
    }

    private String expression(Rows rows, TableColumn column) {
        String computed = "CAST(" + column.expression() + ", " + Sql.string(column.type()) + ")";
        if (!column.isWritable()) return computed;
        BitSet defaulted = rows.defaulted(column);
        if (column.isComputed() && defaulted.cardinality() == rows.size()) return computed;
        Column values = rows.block().column(column.name());
        plainNames.add(column.name());
        plainColumns.add(values);
        return defaulted.isEmpty()
                ? send(values)
                : "if(" + send(mask(defaulted, rows.size())) + ", " + computed + ", " + send(values) + ")";
    }

    private String send(Column column) {
        names.add("_sluice_" + names.size());
        columns.add(column);
        return names.getLast();
    }

    private static Column mask(BitSet set, int size) {
        var mask = (IntegerColumn) Column.of("UInt8", ZoneOffset.UTC);
        for (int row = 0; row < size; row++) mask.appendLong(set.get(row) ? 1 : 0);
        return mask;
    }

    /** Whether each column is given by all rows or by none, so that a column list is enough. */
    boolean isPlain() {
        return plainColumns.size() == columns.size();
    }

    /** The columns that rows give, under their own names. */
    Block plain() {
        return new Block(plainNames, plainColumns);
    }

    /** The values and the masks, under the names that {@link #with} reads. */
    Block block() {
        return new Block(names, columns);
    }

    /** A clause that gives every column of the table its final value, under its own name. */
    String with() {
        return aliases.toString();
    }
}
