package dev.sluice.client.column;

import java.math.BigDecimal;
import java.util.stream.IntStream;

/** {@code Decimal(P, S)}, stored as the unscaled digits. Values are BigDecimal, and are never rounded. */
public final class DecimalColumn extends IntegerColumn {
    private static final IntegerRange[] RANGES =
            IntStream.rangeClosed(0, 76).mapToObj(IntegerRange::ofDigits).toArray(IntegerRange[]::new);

    private final int scale;

    DecimalColumn(String type, int precision, int scale) {
        super(type, widthOf(precision), RANGES[precision]);
        this.scale = scale;
    }

    static int widthOf(int precision) {
        if (precision <= 18) return precision <= 9 ? 4 : 8;
        return precision <= 38 ? 16 : 32;
    }

    /** The digits after the point. */
    public int scale() {
        return scale;
    }

    @Override
    public BigDecimal get(int row) {
        return width <= 8 ? BigDecimal.valueOf(getLong(row), scale) : new BigDecimal(getBig(row), scale);
    }

    /**
     * Adds a number.
     *
     * @throws IllegalArgumentException if it is out of range, or has too many decimal places
     */
    public void appendDecimal(BigDecimal number) {
        // The usual case, which needs no BigInteger.
        if (number.scale() == scale && number.precision() <= 18)
            appendLong(number.scaleByPowerOfTen(scale).longValue(), number);
        else appendScaled(number, scale);
    }

    @Override
    void appendValue(Object value) {
        if (value instanceof BigDecimal number) appendDecimal(number);
        else appendScaled(value, scale);
    }
}
