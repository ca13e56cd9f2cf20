package dev.sluice.client.column;

import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** {@code Nullable(T)}: one byte a row that marks NULL, then a column of T with a placeholder in those rows. */
public final class NullableColumn extends Column {
    private final BoolColumn nulls = new BoolColumn("Bool");
    private final Column values;

    NullableColumn(String type, Column values) {
        super(type);
        this.values = values;
    }

    /** The column of T. After appending to it, call {@link #endRow}. */
    public Column values() {
        return values;
    }

    /** Takes the value last appended to {@link #values} as the next row. */
    public void endRow() {
        nulls.appendZero();
    }

    /** Whether the row is NULL. */
    public boolean isNull(int row) {
        return nulls.getLong(row) != 0;
    }

    @Override
    public boolean isNullable() {
        return true;
    }

    @Override
    public int size() {
        return nulls.size();
    }

    @Override
    public @Nullable Object get(int row) {
        return isNull(row) ? null : values.get(row);
    }

    @Override
    public void appendZero() {
        values.appendZero();
        nulls.appendLong(1);
    }

    @Override
    public void truncate(int rows) {
        nulls.truncate(rows);
        values.truncate(rows);
    }

    @Override
    public long byteSize() {
        return nulls.byteSize() + values.byteSize();
    }

    @Override
    public long footprint() {
        return nulls.footprint() + values.footprint();
    }

    @Override
    void appendValue(Object value) {
        values.appendValue(value);
        endRow();
    }

    @Override
    void readPrefix(WireInput in) throws IOException {
        values.readPrefix(in);
    }

    @Override
    void writePrefix(WireOutput out) throws IOException {
        values.writePrefix(out);
    }

    @Override
    void appendRow(Column source, int row) {
        var from = (NullableColumn) source;
        nulls.appendRow(from.nulls, row);
        values.appendRow(from.values, row);
    }

    @Override
    void read(WireInput in, int rows) throws IOException {
        nulls.read(in, rows);
        values.read(in, rows);
    }

    @Override
    void write(WireOutput out) throws IOException {
        nulls.write(out);
        values.write(out, size());
    }
}
