package dev.sluice.client;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.ValueReader;
import dev.sluice.client.mapping.Cells;
import dev.sluice.client.mapping.Names;
import dev.sluice.client.sql.Sql;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One row of a result. It never changes and may be kept, but it keeps its whole block in memory.
 *
 * <p>A column is given by its index, from 0, or by its name: exactly, or else ignoring case and underscores. Asking for a
 * class that cannot hold the value exactly is an {@link IllegalArgumentException}.
 */
public final class Row {
    /** What the rows of a block share. */
    private record Shared(Block block, Names names, Cells cells) {}

    private final Shared shared;
    private final int row;

    private Row(Shared shared, int row) {
        this.shared = shared;
        this.row = row;
    }

    /** Reads the rows of a block that nobody will change. */
    static ValueReader reader(Block block) {
        var shared = new Shared(block, new Names(block.names()), new Cells(block.names(), block.columns()));
        return row -> new Row(shared, row);
    }

    /** The columns' names, in their order. */
    public List<String> names() {
        return shared.block.names();
    }

    /** The value as its type's own Java class, or null for NULL. */
    public @Nullable Object get(int column) {
        return get(column, Object.class);
    }

    /** The value as its type's own Java class, or null for NULL. */
    public @Nullable Object get(String column) {
        return get(indexOf(column));
    }

    /** The value as {@code type}, or null for NULL. */
    @SuppressWarnings("unchecked") // Class.cast would refuse the box of a primitive type.
    public <T> @Nullable T get(int column, Class<T> type) {
        return (T) shared.cells.read(checked(column), type, row);
    }

    /** The value as {@code type}, or null for NULL. */
    public <T> @Nullable T get(String column, Class<T> type) {
        return get(indexOf(column), type);
    }

    /** A whole number, unboxed. NULL is an error. */
    public long getLong(int column) {
        return shared.cells.readLong(checked(column), row);
    }

    /** A whole number, unboxed. NULL is an error. */
    public long getLong(String column) {
        return getLong(indexOf(column));
    }

    /** A number, unboxed. NULL is an error. */
    public double getDouble(int column) {
        return shared.cells.readDouble(checked(column), row);
    }

    /** A number, unboxed. NULL is an error. */
    public double getDouble(String column) {
        return getDouble(indexOf(column));
    }

    /** Text, or null for NULL. */
    public @Nullable String getString(int column) {
        return get(column, String.class);
    }

    /** Text, or null for NULL. */
    public @Nullable String getString(String column) {
        return get(column, String.class);
    }

    private int checked(int column) {
        if (column < 0 || column >= names().size())
            throw new IllegalArgumentException("no column " + column + " among " + names() + ", which count from 0");
        return column;
    }

    private int indexOf(String column) {
        int index = shared.names.indexOf(column);
        if (index < 0) throw new IllegalArgumentException("no column " + Sql.identifier(column) + " among " + names());
        return index;
    }

    @Override
    public String toString() {
        var text = new StringJoiner(", ", "Row[", "]");
        for (int i = 0; i < names().size(); i++) text.add(names().get(i) + "=" + get(i));
        return text.toString();
    }
}
