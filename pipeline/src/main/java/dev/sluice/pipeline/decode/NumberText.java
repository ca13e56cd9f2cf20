package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.json.Scalar;
import java.util.stream.LongStream;

/** A number as it was written, bare or in quotes: its digits, times a power of ten. One instance serves many values. */
final class NumberText {
    /** No number of this many digits overflows 64 unsigned bits. */
    private static final int SAFE_DIGITS = 19;
    /** Longer than any number that a column holds; arithmetic on millions of digits would take minutes. */
    private static final int MAX_LENGTH = 1100;

    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();
    private static final long UNSIGNED_MAX_TENTH = Long.divideUnsigned(-1L, 10);

    /** What {@link #scaled} gives if it has no answer. */
    static final long INEXACT = Long.MIN_VALUE;

    private boolean negative;
    private long digits;
    private boolean small;
    private int exponent;

    /** Reads the text, and says whether it is a number. */
    boolean parse(Scalar value) {
        byte[] bytes = value.bytes();
        int at = value.start();
        int end = value.end();
        if (at == end || end - at > MAX_LENGTH) return false;
        negative = bytes[at] == '-';
        if (negative || bytes[at] == '+') at++;
        long sum = 0;
        int count = 0;
        int point = -1;
        boolean fits = true;
        for (; at < end; at++) {
            int digit = bytes[at] - '0';
            if (digit >= 0 && digit <= 9) {
                if (++count > SAFE_DIGITS)
                    fits &= sum >= 0 && (sum < UNSIGNED_MAX_TENTH || (sum == UNSIGNED_MAX_TENTH && digit <= 5));
                sum = sum * 10 + digit;
            } else if (bytes[at] == '.' && point < 0) {
                point = count;
            } else {
                break;
            }
        }
        digits = sum;
        small = fits;
        exponent = point < 0 ? 0 : point - count;
        return count > 0 && (at == end || parseExponent(bytes, at, end));
    }

    private boolean parseExponent(byte[] bytes, int from, int end) {
        int at = from + 1;
        boolean down = at < end && bytes[at] == '-';
        if (down || (at < end && bytes[at] == '+')) at++;
        if ((bytes[from] | 0x20) != 'e' || at == end || end - at > 8) return false;
        int power = 0;
        for (; at < end; at++) {
            if (bytes[at] < '0' || bytes[at] > '9') return false;
            power = power * 10 + bytes[at] - '0';
        }
        exponent += down ? -power : power;
        return true;
    }

    /** Whether the number is whole, not negative, and all in {@link #digits}. */
    boolean isUnsigned() {
        return small && exponent == 0 && !negative;
    }

    boolean isNegative() {
        return negative;
    }

    boolean isZero() {
        return small && digits == 0;
    }

    /** Whether {@link #digits} is below {@code limit}, and the exponent within {@code maxPower} of zero. */
    boolean isWithin(long limit, int maxPower) {
        return small && digits >= 0 && digits < limit && Math.abs(exponent) <= maxPower;
    }

    /** The digits without the point, as 64 unsigned bits. */
    long digits() {
        return digits;
    }

    int exponent() {
        return exponent;
    }

    /** The number times ten to the {@code scale}, if that is whole and quick to get in a {@code long}; else {@link #INEXACT}. */
    long scaled(int scale) {
        int power = exponent + scale;
        if (!small || digits < 0 || Math.abs(power) >= POWERS.length) return INEXACT;
        long factor = POWERS[Math.abs(power)];
        long result = power >= 0 ? digits * factor : digits / factor;
        boolean exact = power >= 0 ? Math.multiplyHigh(digits, factor) == 0 && result >= 0 : result * factor == digits;
        if (!exact) return INEXACT;
        return negative ? -result : result;
    }
}
