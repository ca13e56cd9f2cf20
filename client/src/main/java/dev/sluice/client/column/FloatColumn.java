package dev.sluice.client.column;

import dev.sluice.client.wire.LittleEndian;
import java.math.BigDecimal;
import java.math.BigInteger;

/** {@code Float32} and {@code Float64}. Values are Float and Double. */
public final class FloatColumn extends FixedWidthColumn {
    FloatColumn(String type, int width) {
        super(type, width);
    }

    /**
     * Adds a value, rounded to the column's precision.
     *
     * @throws IllegalArgumentException if a finite value would become infinite
     */
    public void appendDouble(double value) {
        if (width == 4 && Float.isInfinite((float) value) && Double.isFinite(value)) throw outOfRange(value);
        int at = addRow();
        LittleEndian.putLong(
                data, at, width == 4 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value));
    }

    public double getDouble(int row) {
        if (width == 4) return Float.intBitsToFloat(LittleEndian.getInt(data, offset(row)));
        return Double.longBitsToDouble(LittleEndian.getLong(data, offset(row)));
    }

    @Override
    public Number get(int row) {
        if (width == 4) return (float) getDouble(row);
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
