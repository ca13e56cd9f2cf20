package dev.sluice.pipeline.decode;

import dev.sluice.client.column.ArrayColumn;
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

/**
 * A batch's rows: a buffer for each column that an insert can write, and which values are left to the server's defaults.
 * Where the server does the parsing, a {@link RowText} takes the place of some of the buffers.
 */
public final class Rows {
    /** A column that must be 1, or else {@code other}. */
    private record Flag(int index, int other) {}

    private final Table table;
    private final @Nullable Flag flag;
    private final List<TableColumn> definitions;
    private final Block block;
    /** For each column with a default expression, the rows that take it. */
    private final @Nullable BitSet[] defaulted;

    private final boolean[] unbuffered;
    private @Nullable RowText text;
    private @Nullable Block parsed;
    private int firstWithExpression = Integer.MAX_VALUE;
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
        unbuffered = new boolean[definitions.size()];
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

    /** The buffers. Those of the columns that {@link #text} stands for stay empty. */
    public Block block() {
        return block;
    }

    /** The rows as the server is to parse them; null if all values are in the buffers. */
    public @Nullable RowText text() {
        return text;
    }

    /** Makes text stand for some of the buffers, before the first row. Each row must then add one line to it. */
    public void useText(RowText lines) {
        text = lines;
        for (int i = 0; i < unbuffered.length; i++) {
            TableColumn column = definitions.get(i);
            boolean inText = lines.parsed().contains(column);
            unbuffered[i] = inText || lines.omitted().contains(column);
            // The server's parsers turn a missing Enum into the code 0, even where that is none of its values.
            if (inText && column.type().contains("Enum")) defaulted[i] = new BitSet();
        }
    }

    /** Whether there is text that the server has yet to parse. */
    public boolean isUnparsed() {
        return text != null && parsed == null && size > 0;
    }

    /** Notes that the row which is being appended has an expression, such as {@code now()}. */
    public void noteExpression() {
        firstWithExpression = Math.min(firstWithExpression, size);
    }

    /** Whether the text may give other values when it is parsed again. */
    public boolean hasExpressions() {
        return firstWithExpression < size;
    }

    /** Takes the columns that the server made of the text. No row may be added afterwards. */
    public void setParsed(Block columns) {
        parsed = columns;
        if (text == null || !text.expressions()) return;
        var nulls = (ArrayColumn) columns.column(RowText.NULLS);
        for (int row = 0; row < size; row++) {
            for (int at = nulls.start(row); at < nulls.end(row); at++) {
                int place = (int) ((IntegerColumn) nulls.elements()).getLong(at);
                if (place > 0) defaulted(text.parsed().get(place - 1)).set(row);
            }
        }
    }

    /** A column's values, wherever they are. */
    public Column values(TableColumn column) {
        return (parsed != null && parsed.names().contains(column.name()) ? parsed : block).column(column.name());
    }

    /** About how many bytes sending the rows takes. */
    public long byteSize() {
        return block.byteSize() + (text == null ? 0 : text.lines().byteSize());
    }

    /** The bytes of memory that the rows take. */
    public long footprint() {
        return block.footprint()
                + (text == null ? 0 : text.lines().footprint())
                + (parsed == null ? 0 : parsed.footprint());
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

    /** The Nested column that this is one of the arrays of, or empty. In each row, those must be equally long. */
    public static String nestedGroup(TableColumn column) {
        boolean stored = !column.kind().equals("ALIAS") && !column.kind().equals("EPHEMERAL");
        int dot = column.name().indexOf('.');
        return stored && dot > 0 && column.type().startsWith("Array(")
                ? column.name().substring(0, dot)
                : "";
    }

    /** Whether a column's default is more than the zero that a parser gives it. */
    public boolean hasDefault(TableColumn column) {
        return hasDefaultExpression(definitions.indexOf(column));
    }

    boolean hasDefaultExpression(int column) {
        return defaulted[column] != null;
    }

    /** Gives a column its default in the row that is being appended. */
    void appendDefault(int column) {
        if (!unbuffered[column]) block.columns().get(column).appendZero();
        BitSet rows = defaulted[column];
        if (rows != null) rows.set(size);
        else if (unbuffered[column] && isFlag(column)) checkFlag(0);
    }

    /** Ends a row, once every column has its value. */
    void endRow() {
        if (flag != null && !unbuffered[flag.index]) {
            BitSet left = defaulted[flag.index];
            if (left == null || !left.get(size))
                checkFlag(((IntegerColumn) block.columns().get(flag.index)).getLong(size));
        }
        size++;
    }

    /** Whether the buffer at this index is the sign of a CollapsingMergeTree, or says that a row is deleted. */
    public boolean isFlag(int column) {
        return flag != null && flag.index == column;
    }

    /**
     * Refuses a value that the flag cannot take. The engine itself would refuse the batch for it, and only after it may have
     * stored a part.
     */
    public void checkFlag(long value) {
        if (flag == null || value == 1 || value == flag.other) return;
        throw new BadMessageException("column %s, value %d: a %s takes only 1 or %d here"
                .formatted(block.names().get(flag.index), value, table.engine(), flag.other));
    }

    private Optional<Flag> flag(Optional<String> column, int other) {
        return column.map(block.names()::indexOf).filter(index -> index >= 0).map(index -> new Flag(index, other));
    }

    /** Keeps the first rows, and the buffers. */
    public void truncate(int rows) {
        for (int i = 0; i < unbuffered.length; i++) {
            if (!unbuffered[i]) block.columns().get(i).truncate(rows);
        }
        if (text != null) text.lines().truncate(rows);
        parsed = null;
        if (firstWithExpression >= rows) firstWithExpression = Integer.MAX_VALUE;
        for (BitSet set : defaulted) {
            if (set != null) set.clear(rows, size + 1);
        }
        size = rows;
    }
}
