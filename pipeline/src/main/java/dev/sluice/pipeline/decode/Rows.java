package dev.sluice.pipeline.decode;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.IntegerColumn;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A batch's rows: a buffer for each column that an insert can write, and which values are left to the server's defaults. */
public final class Rows {
    /** A column that must be 1, or else {@code other}. */
    private record Flag(int index, int other) {}

    private final Table table;
    private final @Nullable Flag flag;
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
        flag = flag(table.signColumn(), -1)
                .or(() -> flag(table.deletedColumn(), 0))
                .orElse(null);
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
        if (flag != null) checkFlag(flag);
        size++;
    }

    /** The engine itself would refuse the batch for another value, and only after it may have stored a part. */
    private void checkFlag(Flag checked) {
        BitSet left = defaulted[checked.index];
        long value = ((IntegerColumn) block.columns().get(checked.index)).getLong(size);
        if (value == 1 || value == checked.other || (left != null && left.get(size))) return;
        throw new BadMessageException("column %s, value %d: a %s takes only 1 or %d here"
                .formatted(block.names().get(checked.index), value, table.engine(), checked.other));
    }

    private Optional<Flag> flag(Optional<String> column, int other) {
        return column.map(block.names()::indexOf).filter(index -> index >= 0).map(index -> new Flag(index, other));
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
