package dev.sluice.client.column;

/** {@code Bool}. Values are Boolean. */
public final class BoolColumn extends IntegerColumn {
    BoolColumn(String type) {
        super(type, 1, 0, 1);
    }

    @Override
    public Boolean get(int row) {
        return getLong(row) != 0;
    }

    @Override
    void appendValue(Object value) {
        if (!(value instanceof Boolean flag)) throw wrongClass(value);
        appendLong(flag ? 1 : 0);
    }
}
