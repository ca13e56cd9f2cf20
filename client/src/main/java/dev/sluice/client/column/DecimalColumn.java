package dev.sluice.client.column;

import java.math.BigDecimal;
import java.math.BigInteger;

/** {@code Decimal(P, S)}, stored as the unscaled digits. Values are BigDecimal, and are never rounded. */
public final class DecimalColumn extends IntegerColumn {
    private final int scale;

    DecimalColumn(String type, int precision, int scale) {
        super(type, widthOf(precision), largest(precision).negate(), largest(precision));
        this.scale = scale;
    }

    static int widthOf(int precision) {
        if (precision <= 18) return precision <= 9 ? 4 : 8;
        return precision <= 38 ? 16 : 32;
    }

    private static BigInteger largest(int precision) {
        return BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
    }

    /** The digits after the point. */
    public int scale() {
        return scale;
    }

    @Override
    public BigDecimal get(int row) {
        return width <= 8 ? BigDecimal.valueOf(getLong(row), scale) : new BigDecimal(getBig(row), scale);
    }

    @Override
    void appendValue(Object value) {
        // The usual case, which needs no BigInteger.
        if (value instanceof BigDecimal number && number.scale() == scale && number.precision() <= 18)
            appendLong(number.scaleByPowerOfTen(scale).longValue(), value);
        else appendScaled(value, scale);
    }
}
