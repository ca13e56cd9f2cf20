package dev.sluice.client.column;

import dev.sluice.client.wire.LittleEndian;
import java.math.BigDecimal;
import java.math.BigInteger;

/** A type that is stored as an integer: a number, a decimal's unscaled digits, days, ticks, or an enum's code. */
public abstract sealed class IntegerColumn extends FixedWidthColumn
        permits IntColumn,
                BoolColumn,
                DecimalColumn,
                DateColumn,
                DateTimeColumn,
                EnumColumn,
                Ipv4Column,
                TimeColumn,
                IntervalColumn {
    private final IntegerRange range;
    private final long minLong;
    private final long maxLong;
    private final boolean signed;

    IntegerColumn(String type, int width, IntegerRange range) {
        super(type, width);
        this.range = range;
        minLong = range.minLong();
        maxLong = range.maxLong();
        signed = minLong < 0;
    }

    IntegerColumn(String type, int width, long min, long max) {
        this(type, width, IntegerRange.of(min, max));
    }

    /** Whether the type has a value that is stored as {@code stored}. */
    public boolean holds(long stored) {
        return stored >= minLong && stored <= maxLong;
    }

    /**
     * Adds a row by its stored integer.
     *
     * @throws IllegalArgumentException if it is out of range
     */
    public final void appendLong(long stored) {
        if (!holds(stored)) throw outOfRange(stored);
        int at = addRow();
        LittleEndian.putLong(data, at, stored);
        for (int word = 8; word < width; word += 8) LittleEndian.putLong(data, at + word, stored >> 63);
    }

    /**
     * The stored integer at {@code row}.
     *
     * @throws ArithmeticException if a {@code long} cannot hold it
     */
    public final long getLong(int row) {
        int at = offset(row);
        return switch (width) {
            case 1 -> signed ? data[at] : Byte.toUnsignedLong(data[at]);
            case 2 -> signed ? LittleEndian.getShort(data, at) : Short.toUnsignedLong(LittleEndian.getShort(data, at));
            case 4 -> signed ? LittleEndian.getInt(data, at) : Integer.toUnsignedLong(LittleEndian.getInt(data, at));
            default -> {
                long low = LittleEndian.getLong(data, at);
                yield width == 8 && (signed || low >= 0) ? low : getBig(row).longValueExact();
            }
        };
    }

    final boolean isSigned() {
        return signed;
    }

    /** Adds a row by its stored integer; an error shows {@code value}. */
    final void appendBig(BigInteger stored, Object value) {
        if (!range.holds(stored)) throw outOfRange(value);
        byte[] bigEndian = stored.toByteArray();
        int at = addRow();
        for (int i = 0; i < width; i++) {
            data[at + i] = i < bigEndian.length ? bigEndian[bigEndian.length - 1 - i] : (byte) (bigEndian[0] >> 7);
        }
    }

    /** Adds a row by its stored integer; an error shows {@code value}. */
    final void appendLong(long stored, Object value) {
        if (!holds(stored)) throw outOfRange(value);
        appendLong(stored);
    }

    final BigInteger getBig(int row) {
        int at = offset(row);
        var bigEndian = new byte[width];
        for (int i = 0; i < width; i++) bigEndian[width - 1 - i] = data[at + i];
        return signed ? new BigInteger(bigEndian) : new BigInteger(1, bigEndian);
    }

    /** Adds a number times ten to the {@code scale}, which must be whole. */
    final void appendScaled(Object value, int scale) {
        BigDecimal number = switch (value) {
            case BigDecimal decimal -> decimal;
            case BigInteger integer -> new BigDecimal(integer);
            case Number other when Double.isFinite(other.doubleValue()) -> Conversions.decimal(other);
            case Number other -> throw outOfRange(other);
            default -> throw wrongClass(value);
        };
        // Both checks come before any scaling, which 1e999999999 would never finish.
        BigDecimal bare = number.stripTrailingZeros();
        if (bare.precision() - (long) bare.scale() > 80) throw outOfRange(value);
        if (bare.scale() > scale) {
            String excess =
                    scale == 0 ? " has a fraction, which " : " has more than the " + scale + " decimal places that ";
            throw new IllegalArgumentException(value + excess + type() + (scale == 0 ? " cannot hold" : " holds"));
        }
        appendBig(bare.setScale(scale).unscaledValue(), value);
    }
}
