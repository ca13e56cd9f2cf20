package dev.sluice.client.mapping;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.ValueReader;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads values by column and row, exactly or not at all, for as long as the columns do not change. A primitive is not
 * boxed if its column stores it as one. Threads may share it.
 */
public final class Cells {
    private record Conversion(Type type, ValueReader reader) {}

    private final List<String> names;
    private final Column[] columns;
    /** The conversion that each column was last read with. */
    private final @Nullable Conversion[] conversions;

    /** The names are for errors. */
    public Cells(List<String> names, List<Column> columns) {
        this.names = names;
        this.columns = columns.toArray(new Column[0]);
        conversions = new Conversion[this.columns.length];
    }

    /** The value as {@code type}, or null for NULL. */
    @SuppressWarnings("ReferenceEquality") // An equal type that is another object only costs a new reader.
    public @Nullable Object read(int column, Type type, int row) {
        try {
            Conversion conversion = conversions[column];
            if (conversion == null || conversion.type != type) conversion = convert(column, type);
            return conversion.reader.read(row);
        } catch (IllegalArgumentException e) {
            throw refusal(column, e);
        }
    }

    private Conversion convert(int column, Type type) {
        var conversion = new Conversion(type, ValueReader.of(columns[column], type));
        conversions[column] = conversion;
        return conversion;
    }

    /** The value as a {@code long}. */
    public long readLong(int column, int row) {
        try {
            if (columns[column] instanceof IntColumn integers) return integers.getLong(row);
        } catch (ArithmeticException tooLarge) {
            // The conversion below refuses it by name.
        }
        return (Long) boxed(column, long.class, row);
    }

    /** The value as a {@code double}. */
    public double readDouble(int column, int row) {
        return columns[column] instanceof FloatColumn floats
                ? floats.getDouble(row)
                : (Double) boxed(column, double.class, row);
    }

    int readInt(int column, int row) {
        if (columns[column] instanceof IntColumn integers && integers.width() <= 8) {
            long value = readLong(column, row);
            if (value == (int) value) return (int) value;
        }
        return (Integer) boxed(column, int.class, row);
    }

    short readShort(int column, int row) {
        if (columns[column] instanceof IntColumn integers && integers.width() <= 4) {
            long value = integers.getLong(row);
            if (value == (short) value) return (short) value;
        }
        return (Short) boxed(column, short.class, row);
    }

    byte readByte(int column, int row) {
        if (columns[column] instanceof IntColumn integers && integers.width() <= 4) {
            long value = integers.getLong(row);
            if (value == (byte) value) return (byte) value;
        }
        return (Byte) boxed(column, byte.class, row);
    }

    float readFloat(int column, int row) {
        return columns[column] instanceof FloatColumn floats && floats.width() <= 4
                ? (float) floats.getDouble(row)
                : (Float) boxed(column, float.class, row);
    }

    private Object boxed(int column, Class<?> primitive, int row) {
        return requireNonNull(read(column, primitive, row));
    }

    private IllegalArgumentException refusal(int column, IllegalArgumentException cause) {
        return new IllegalArgumentException("column " + names.get(column) + ": " + cause.getMessage(), cause);
    }
}
