package dev.sluice.client.column;

import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The values of one column of a block. Each subclass adds access that boxes nothing. */
public abstract sealed class Column
        permits FixedWidthColumn,
                StringColumn,
                NullableColumn,
                LowCardinalityColumn,
                ArrayColumn,
                TupleColumn,
                UnionColumn,
                JsonColumn {
    private final String type;
    /** The zone that the type was read with, which a copy needs too. */
    ZoneId serverZone = ZoneOffset.UTC;

    Column(String type) {
        this.type = type;
    }

    /**
     * An empty column of the named type.
     *
     * @param serverZone the zone of a date-time type that names none
     * @throws IllegalArgumentException if the type is unknown or not supported
     */
    public static Column of(String type, ZoneId serverZone) {
        return TypeParser.parse(type, serverZone);
    }

    /** The type's name, as ClickHouse writes it. */
    public final String type() {
        return type;
    }

    /** The zone that the column was made with, for date-time types that name none. */
    public final ZoneId serverZone() {
        return serverZone;
    }

    /** The number of rows. */
    public abstract int size();

    /** The value at {@code row} as a Java object. */
    public abstract @Nullable Object get(int row);

    /**
     * Adds a row.
     *
     * @throws IllegalArgumentException if the type cannot hold the value; the column is then unchanged
     */
    public final void append(@Nullable Object value) {
        if (value == null) {
            if (!isNullable()) throw new IllegalArgumentException("null does not fit " + type);
            appendZero();
            return;
        }
        int before = size();
        try {
            appendValue(value);
        } catch (IllegalArgumentException e) {
            truncate(before);
            throw e;
        }
    }

    /** Adds the type's own default: 0, the empty string or array, or NULL. */
    public abstract void appendZero();

    /** Whether a row can be NULL. */
    public boolean isNullable() {
        return false;
    }

    /** Keeps the first {@code rows} rows, and the buffers. It also undoes a row that was only partly appended. */
    public abstract void truncate(int rows);

    /** About how many bytes the rows take on the wire, before compression. */
    public abstract long byteSize();

    /** The bytes of memory that the buffers take. */
    public abstract long footprint();

    /**
     * Replaces the contents with the next {@code rows} rows of the wire.
     *
     * @hidden No other module can make the argument.
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public final void readFrom(WireInput in, int rows) throws IOException {
        if (WireInput.bounded(rows, Block.MAX_ROWS, "a block's row count") > 0) readPrefix(in);
        read(in, rows);
    }

    /**
     * Writes the column, which must have {@code rows} rows, to the wire.
     *
     * @hidden No other module can make the argument.
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public final void writeTo(WireOutput out, int rows) throws IOException {
        if (rows > 0) writePrefix(out);
        write(out, rows);
    }

    abstract void appendValue(Object value);

    /** Adds a row of {@code source}, which has the same type. */
    abstract void appendRow(Column source, int row);

    /** Reads what precedes all of a column's data, nested or not. */
    void readPrefix(WireInput in) throws IOException {}

    void writePrefix(WireOutput out) throws IOException {}

    /** Replaces the contents with {@code rows} rows. */
    abstract void read(WireInput in, int rows) throws IOException;

    abstract void write(WireOutput out) throws IOException;

    /** Writes a column that must have {@code rows} rows. Nothing on the wire would show that it has not. */
    final void write(WireOutput out, int rows) throws IOException {
        if (size() != rows)
            throw new IllegalArgumentException("a column of " + type + " has " + size() + " values, not " + rows);
        write(out);
    }

    final IllegalArgumentException wrongClass(Object value) {
        String name = value.getClass().getSimpleName();
        return new IllegalArgumentException((name.matches("[AEIO].*") ? "an " : "a ") + name + " does not fit " + type);
    }

    final IllegalArgumentException outOfRange(Object value) {
        return new IllegalArgumentException(value + " is out of range for " + type);
    }
}
