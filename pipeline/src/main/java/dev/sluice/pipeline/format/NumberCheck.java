package dev.sluice.pipeline.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.DecimalColumn;
import dev.sluice.client.column.EnumColumn;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntegerColumn;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Checks the text of numbers. The server wraps integers, cuts decimals, and reads an empty field or a lone sign as 0. */
final class NumberCheck {
    private static final int MAX_LENGTH = 400;
    private static final int DIGITS_IN_A_LONG = 18;
    /** Without an exponent, a number of this many digits is within the range of every float. */
    private static final int DIGITS_IN_ANY_FLOAT = 37;

    private static final Pattern NOT_FINITE = Pattern.compile("[+-]?(inf|infinity|nan)", Pattern.CASE_INSENSITIVE);

    /** Scratch space, which knows the type's range. */
    private final Column column;

    // What scan found.
    private long unscaled;
    private int digits;
    private int places;
    private boolean point;
    private boolean exponent;
    private boolean zero;

    NumberCheck(Column column) {
        this.column = column;
    }

    void whole(byte[] bytes, int from, int to, boolean bare) {
        if (scan(bytes, from, to) && !point && !exponent) {
            if (digits > DIGITS_IN_A_LONG || !((IntegerColumn) column).holds(unscaled)) checkRange(bytes, from, to);
        } else if (!(bare && text(bytes, from, to).matches("true|false"))) {
            throw new IllegalArgumentException("expected a whole number, in digits");
        }
    }

    void decimal(byte[] bytes, int from, int to, boolean bare) {
        if (!scan(bytes, from, to)) throw new IllegalArgumentException("expected a number");
        var decimals = (DecimalColumn) column;
        int missing = decimals.scale() - places;
        if (!exponent && missing >= 0 && digits + missing <= DIGITS_IN_A_LONG) {
            long stored = unscaled;
            for (int place = 0; place < missing; place++) stored *= 10;
            if (decimals.holds(stored)) return;
        }
        // The server drops the digits past the type's precision before it applies an exponent, and counts such zeros.
        if (exponent && !zero && text(bytes, from, to).matches("[+-]?0*\\.0.*"))
            throw new IllegalArgumentException("a number with an exponent must not begin with 0.0");
        checkRange(bytes, from, to);
    }

    void floating(byte[] bytes, int from, int to, boolean bare) {
        if (!scan(bytes, from, to)) {
            if (NOT_FINITE.matcher(text(bytes, from, to)).matches()) return;
            throw new IllegalArgumentException("expected a number");
        }
        if (zero || (!exponent && digits <= DIGITS_IN_ANY_FLOAT)) return;
        String text = text(bytes, from, to);
        double value =
                ((FloatColumn) column).width() == Double.BYTES ? Double.parseDouble(text) : Float.parseFloat(text);
        if (value == 0 || Double.isInfinite(value)) throw outOfRange();
    }

    private void checkRange(byte[] bytes, int from, int to) {
        var number = new BigDecimal(text(bytes, from, to));
        if (column instanceof EnumColumn) throw outOfRange();
        column.truncate(0);
        column.append(number);
    }

    private IllegalArgumentException outOfRange() {
        return new IllegalArgumentException("it is out of range for " + column.type());
    }

    /** Reads a sign, digits with a point, and an exponent, and says whether that is all there is. */
    private boolean scan(byte[] bytes, int from, int to) {
        if (to - from > MAX_LENGTH) throw new IllegalArgumentException("a number can have at most 400 characters");
        int at = afterSign(bytes, from, to);
        long value = 0;
        int count = 0;
        int pointAt = -1;
        int seen = 0;
        for (; at < to; at++) {
            int digit = bytes[at] - '0';
            if (digit >= 0 && digit <= 9) {
                value = 10 * value + digit;
                seen |= digit;
                count++;
            } else if (bytes[at] == '.' && pointAt < 0) {
                pointAt = count;
            } else {
                break;
            }
        }
        digits = count;
        point = pointAt >= 0;
        places = point ? count - pointAt : 0;
        zero = seen == 0;
        unscaled = from < to && bytes[from] == '-' ? -value : value;
        exponent = at < to;
        return count > 0 && (!exponent || isExponent(bytes, at, to));
    }

    private static boolean isExponent(byte[] bytes, int from, int to) {
        int first = afterSign(bytes, from + 1, to);
        boolean valid = (bytes[from] | 0x20) == 'e' && first < to && to - first <= 4;
        for (int at = first; at < to; at++) valid &= bytes[at] >= '0' && bytes[at] <= '9';
        return valid;
    }

    private static int afterSign(byte[] bytes, int at, int to) {
        return at < to && (bytes[at] == '-' || bytes[at] == '+') ? at + 1 : at;
    }

    private static String text(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, ISO_8859_1);
    }
}
