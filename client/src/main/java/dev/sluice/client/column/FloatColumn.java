package dev.sluice.client.column;

import dev.sluice.client.wire.LittleEndian;
import java.math.BigDecimal;
import java.math.BigInteger;

/** {@code BFloat16}, {@code Float32} and {@code Float64}. Values are Float, and Double for the last. */
public final class FloatColumn extends FixedWidthColumn {
    FloatColumn(String type, int width) {
        super(type, width);
    }

    /**
     * Adds a value, rounded to the column's precision. A BFloat16 is the upper half of a Float32, as on the server.
     *
     * @throws IllegalArgumentException if a finite value would become infinite
     */
    public void appendDouble(double value) {
        if (width <= 4 && Float.isInfinite((float) value) && Double.isFinite(value)) throw outOfRange(value);
        int at = addRow();
        long bits = switch (width) {
            case 8 -> Double.doubleToRawLongBits(value);
            case 4 -> Float.floatToRawIntBits((float) value);
            default -> Float.floatToIntBits((float) value) >>> 16;
        };
        LittleEndian.putLong(data, at, bits);
    }

    /** The value at {@code row}. */
    public double getDouble(int row) {
        if (width == 2) return Float.intBitsToFloat(LittleEndian.getShort(data, offset(row)) << 16);
        if (width == 4) return Float.intBitsToFloat(LittleEndian.getInt(data, offset(row)));
        return Double.longBitsToDouble(LittleEndian.getLong(data, offset(row)));
    }

    @Override
    public Number get(int row) {
        if (width <= 4) return (float) getDouble(row);
        return getDouble(row);
    }

    @Override
    void appendValue(Object value) {
        if (!(value instanceof Number number)) throw wrongClass(value);
        boolean exact = value instanceof BigDecimal || value instanceof BigInteger;
        if (exact && Double.isInfinite(number.doubleValue())) throw outOfRange(value);
        appendDouble(number.doubleValue());
    }
}
