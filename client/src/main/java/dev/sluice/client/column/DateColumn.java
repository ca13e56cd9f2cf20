package dev.sluice.client.column;

import java.time.LocalDate;

/** {@code Date} and {@code Date32}, stored as days since 1970. Values are LocalDate. */
public final class DateColumn extends IntegerColumn {
    static final long FIRST_DAY = LocalDate.of(1900, 1, 1).toEpochDay();
    static final long LAST_DAY = LocalDate.of(2299, 12, 31).toEpochDay();

    DateColumn(String type, boolean wide) {
        super(type, wide ? 4 : 2, wide ? FIRST_DAY : 0, wide ? LAST_DAY : 0xffff);
    }

    @Override
    public LocalDate get(int row) {
        return LocalDate.ofEpochDay(getLong(row));
    }

    @Override
    void appendValue(Object value) {
        if (!(value instanceof LocalDate date)) throw wrongClass(value);
        appendLong(date.toEpochDay(), date);
    }
}
