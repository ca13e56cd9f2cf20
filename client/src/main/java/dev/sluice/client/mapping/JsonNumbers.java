package dev.sluice.client.mapping;

import java.math.BigDecimal;
import java.math.BigInteger;

/** JSON's numbers as Java values, with no digit lost. */
public final class JsonNumbers {
    /** Longer than any number that a column holds; arithmetic on millions of digits would take minutes. */
    private static final int MAX_LENGTH = 1100;

    /** This many characters fit a long, or with a point are 15 digits, which a double keeps. */
    private static final int SAFE_LENGTH = 16;

    private JsonNumbers() {}

    /**
     * A whole number as a Long, or else a BigInteger. One with a point or an exponent as a Double, if that prints as the same
     * number, or else as a BigDecimal.
     *
     * @throws IllegalArgumentException if the text is no number, or is too long
     */
    public static Number parse(String text) {
        if (text.length() > MAX_LENGTH)
            throw new IllegalArgumentException("a number has over " + MAX_LENGTH + " characters");
        boolean exponent = text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
        boolean fraction = text.indexOf('.') >= 0;
        if (!exponent && text.length() <= SAFE_LENGTH)
            return fraction ? (Number) Double.valueOf(text) : (Number) Long.valueOf(text);
        if (!exponent && !fraction) {
            var whole = new BigInteger(text);
            return whole.bitLength() < 64 ? (Number) whole.longValue() : whole;
        }
        var exact = new BigDecimal(text);
        double nearest = Double.parseDouble(text);
        boolean same = Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(exact) == 0;
        return same ? (Number) nearest : exact;
    }
}
