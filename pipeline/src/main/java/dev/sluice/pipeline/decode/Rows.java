package dev.sluice.pipeline.decode;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch's rows: a buffer for each column that an insert can write, and which values are left to the server's defaults. */
public final class Rows {
    private final Table table;
    private final List<TableColumn> definitions;
    private final Block block;
    /** For each column with a default expression, the rows that take it. */
    private final @Nullable BitSet[] defaulted;

    private int size;

    /** @throws RefusedException if the table has a column that Sluice cannot write */
    public Rows(Table table) {
        this.table = table;
        definitions = table.columns().stream().filter(TableColumn::isWritable).toList();
        block = new Block(
                definitions.stream().map(TableColumn::name).toList(),
                definitions.stream().map(this::buffer).toList());
        defaulted = new BitSet[definitions.size()];
        for (int i = 0; i < defaulted.length; i++) {
            if (definitions.get(i).isComputed()) defaulted[i] = new BitSet();
        }
    }

    private Column buffer(TableColumn column) {
        try {
            return Column.of(column.type(), table.serverZone());
        } catch (IllegalArgumentException e) {
            throw new RefusedException(
                    "cannot write the column " + column.name() + " of " + table.name() + ": " + e.getMessage(), e);
        }
    }

    public Table table() {
        return table;
    }

    public Block block() {
        return block;
    }

    public int size() {
        return size;
    }

    /** The rows in which the server must compute the column. Their place in the buffer holds a zero. */
    public BitSet defaulted(TableColumn column) {
        BitSet rows = defaulted[definitions.indexOf(column)];
        return rows == null ? new BitSet() : rows;
    }

    /** Whether the server computes the column for any of the rows. */
    public boolean isComputed(TableColumn column) {
        return !column.isWritable() || !defaulted(column).isEmpty();
    }

    boolean hasDefaultExpression(int column) {
        return defaulted[column] != null;
    }

    /** Gives a column its default in the row that is being appended. */
    void appendDefault(int column) {
        block.columns().get(column).appendZero();
        BitSet rows = defaulted[column];
        if (rows != null) rows.set(size);
    }

    /** Ends a row, once every column has its value. */
    void endRow() {
        size++;
    }

    /** Keeps the first rows, and the buffers. */
    public void truncate(int rows) {
        block.truncate(rows);
        for (BitSet set : defaulted) {
            if (set != null) set.clear(rows, size + 1);
        }
        size = rows;
    }
}
