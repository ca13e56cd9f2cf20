package dev.sluice.client.column;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Named columns of equal length: the unit in which rows travel. */
public record Block(List<String> names, List<Column> columns) {
    /** The block that marks the end of a run of blocks. */
    public static final Block EMPTY = new Block(List.of(), List.of());

    /** The most values in a column that is read, nested or not. */
    static final int MAX_ROWS = 1 << 30;

    /** Copies the two lists, but not the columns. There must be one name for each. */
    public Block {
        if (names.size() != columns.size())
            throw new IllegalArgumentException("a block needs one name for each column");
        names = List.copyOf(names);
        columns = List.copyOf(columns);
    }

    /** The number of rows, by the first column. */
    public int rows() {
        return columns.isEmpty() ? 0 : columns.getFirst().size();
    }

    /** The first column of exactly this name, or {@link IllegalArgumentException} if there is none. */
    public Column column(String name) {
        int index = names.indexOf(name);
        if (index < 0) throw new IllegalArgumentException("no column " + Sql.identifier(name) + " among " + names);
        return columns.get(index);
    }

    /** Adds a row, with a value for each column, or throws {@link IllegalArgumentException} and adds nothing. */
    public void append(@Nullable Object... values) {
        int row = rows();
        if (values.length != columns.size()) {
            throw new IllegalArgumentException(
                    "row " + (row + 1) + " has " + values.length + " values for the columns " + names);
        }
        for (int i = 0; i < values.length; i++) {
            try {
                columns.get(i).append(values[i]);
            } catch (IllegalArgumentException e) {
                truncate(row);
                throw new IllegalArgumentException(
                        "row " + (row + 1) + ", column " + names.get(i) + ": " + e.getMessage(), e);
            }
        }
    }

    /** Keeps the first {@code rows} rows, and the buffers. */
    public void truncate(int rows) {
        for (Column column : columns) column.truncate(rows);
    }

    /** A copy of the rows from {@code from} up to {@code to}. */
    public Block slice(int from, int to) {
        Objects.checkFromToIndex(from, to, rows());
        List<Column> copies = new ArrayList<>();
        for (Column column : columns) {
            Column copy = Column.of(column.type(), column.serverZone);
            for (int row = from; row < to; row++) copy.appendRow(column, row);
            copies.add(copy);
        }
        return new Block(names, copies);
    }

    /** About how many bytes the rows take on the wire, before compression. */
    public long byteSize() {
        long bytes = 0;
        for (Column column : columns) bytes += column.byteSize();
        return bytes;
    }

    /** The bytes of memory that the buffers take. */
    public long footprint() {
        long bytes = 0;
        for (Column column : columns) bytes += column.footprint();
        return bytes;
    }

    /** Whether the other block has the same names and types, in the same order. */
    public boolean hasStructureOf(Block other) {
        if (!names.equals(other.names)) return false;
        for (int i = 0; i < columns.size(); i++) {
            if (!columns.get(i).type().equals(other.columns.get(i).type())) return false;
        }
        return true;
    }

    /** The names and types, as in {@code `id` UInt64, `name` String}. */
    public String structure() {
        return IntStream.range(0, names.size())
                .mapToObj(
                        i -> Sql.identifier(names.get(i)) + " " + columns.get(i).type())
                .collect(joining(", "));
    }
}
