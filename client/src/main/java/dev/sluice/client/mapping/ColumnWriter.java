package dev.sluice.client.mapping;

import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.DateTimeColumn;
import dev.sluice.client.column.DecimalColumn;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.LowCardinalityColumn;
import dev.sluice.client.column.StringColumn;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Appends Java values to columns, without boxing a primitive that its column stores as one. */
public final class ColumnWriter {
    private ColumnWriter() {}

    /**
     * Fills each column of an empty block from the array or collection of its name.
     *
     * @throws IllegalArgumentException if a value does not fit, naming its row and column
     */
    public static void fill(Block block, Map<String, ?> values) {
        values.forEach((name, all) -> {
            Column column = block.column(name);
            if (all == null || !(all instanceof Iterable || all.getClass().isArray()))
                throw new IllegalArgumentException("column " + name + " needs an array or a collection");
            try {
                appendAll(column, all);
            } catch (IllegalArgumentException e) {
                throw refusal(column.size() + 1L, name, e);
            }
        });
    }

    private static void appendAll(Column column, Object all) {
        switch (all) {
            case long[] longs -> {
                for (long value : longs) append(column, value);
            }
            case int[] ints -> {
                for (int value : ints) append(column, value);
            }
            case double[] doubles -> {
                for (double value : doubles) append(column, value);
            }
            case float[] floats -> {
                for (float value : floats) append(column, value);
            }
            case short[] shorts -> {
                for (short value : shorts) append(column, value);
            }
            case Object[] objects -> {
                for (Object value : objects) column.append(value);
            }
            case Iterable<?> items -> items.forEach(column::append);
            // Booleans and bytes, whose boxes are shared.
            default -> {
                for (int i = 0; i < Array.getLength(all); i++) column.append(Array.get(all, i));
            }
        }
    }

    static void append(Column column, long value) {
        if (column instanceof IntColumn integers) integers.appendLong(value);
        else column.append(value);
    }

    static void append(Column column, int value) {
        if (column instanceof IntColumn integers) integers.appendLong(value);
        else column.append(value);
    }

    static void append(Column column, double value) {
        if (column instanceof FloatColumn floats) floats.appendDouble(value);
        else column.append(value);
    }

    static void append(Column column, float value) {
        if (column instanceof FloatColumn floats) floats.appendDouble(value);
        else column.append(value);
    }

    static void append(Column column, @Nullable String value) {
        if (value != null && column instanceof LowCardinalityColumn coded) coded.appendString(value);
        else if (value != null && column instanceof StringColumn strings) strings.appendString(value);
        else column.append(value);
    }

    static void append(Column column, @Nullable BigDecimal value) {
        if (value != null && column instanceof DecimalColumn decimals) decimals.appendDecimal(value);
        else column.append(value);
    }

    static void append(Column column, @Nullable Instant value) {
        if (value != null && column instanceof DateTimeColumn times)
            times.appendInstant(value.getEpochSecond(), value.getNano());
        else column.append(value);
    }

    static void append(Column column, @Nullable Object value) {
        column.append(value);
    }

    static IllegalArgumentException refusal(long row, String column, Throwable cause) {
        return new IllegalArgumentException("row " + row + ", column " + column + ": " + cause.getMessage(), cause);
    }
}
