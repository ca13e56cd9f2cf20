package dev.sluice.pipeline.json;

import java.util.stream.LongStream;

/** A number as it was written, bare or in quotes: its digits, times a power of ten. One instance serves many values. */
public final class NumberText {
    /** What {@link #scaled} gives if it has no answer. */
    public static final long INEXACT = Long.MIN_VALUE;

    /** No number of this many digits overflows 64 unsigned bits. */
    private static final int SAFE_DIGITS = 19;
    /** Far past any type's range, and small enough to add to. */
    private static final int MAX_EXPONENT = 100_000_000;

    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    private boolean negative;
    private long digits;
    private int digitCount;
    private boolean small;
    private int exponent;
    private boolean json;

    NumberText() {}

    void set(long unscaled, int scale) {
        negative = unscaled < 0;
        digits = negative ? -unscaled : unscaled;
        small = true;
        exponent = -scale;
    }

    /** Reads as much as can be a number, and returns where that ends. It takes "+1", "007", ".5" and "5." too. */
    int scan(byte[] bytes, int start, int end) {
        int stop = scanUsual(bytes, start, end);
        return stop > start ? stop : scanAny(bytes, start, end);
    }

    /** Reads JSON with up to fifteen digits, or seven on each side of a point, and no exponent. Else it returns {@code start}. */
    private int scanUsual(byte[] bytes, int start, int end) {
        int sign = bytes[start] == '-' ? 1 : 0;
        int at = start + sign;
        long word = Words.load(bytes, at);
        int count = Words.leadingDigits(word);
        if (count == 0 || ((byte) word == '0' && count > 1)) return start;
        long value = Words.valueOfDigits(word, count);
        at += count;
        int next = count == 8 ? 0 : (byte) (word >>> (8 * count));
        int places = 0;
        if (count == 8 || next == '.') {
            boolean fraction = count < 8;
            if (fraction) at++;
            word = Words.load(bytes, at);
            count = Words.leadingDigits(word);
            if (count == 8 || (count == 0 && fraction)) return start;
            if (count > 0) value = value * POWERS[count] + Words.valueOfDigits(word, count);
            at += count;
            next = (byte) (word >>> (8 * count));
            if (fraction) places = count;
        }
        if (at > end || next == '.' || (next | 0x20) == 'e') return start;
        negative = sign == 1;
        digits = value;
        exponent = -places;
        small = true;
        json = true;
        return at;
    }

    private int scanAny(byte[] bytes, int start, int end) {
        byte sign = bytes[start];
        negative = sign == '-';
        int first = negative || sign == '+' ? start + 1 : start;
        digits = 0;
        digitCount = 0;
        small = true;
        exponent = 0;
        int at = addDigits(bytes, first, end);
        json = sign != '+' && at > first && (bytes[first] != '0' || at == first + 1);
        if (at < end && bytes[at] == '.') {
            int point = at;
            at = addDigits(bytes, point + 1, end);
            exponent = point + 1 - at;
            json &= exponent < 0;
        }
        if (digitCount == 0) return start;
        return at < end && (bytes[at] | 0x20) == 'e' ? addExponent(bytes, at, end) : at;
    }

    private int addDigits(byte[] bytes, int from, int end) {
        int at = from;
        while (true) {
            long word = Words.load(bytes, at);
            int count = Math.min(Words.leadingDigits(word), end - at);
            if (count == 0) return at;
            long shifted = digits * POWERS[count];
            long sum = shifted + Words.valueOfDigits(word, count);
            digitCount += count;
            if (digitCount > SAFE_DIGITS)
                small &= Math.unsignedMultiplyHigh(digits, POWERS[count]) == 0
                        && Long.compareUnsigned(sum, shifted) >= 0;
            digits = sum;
            at += count;
            if (count < 8) return at;
        }
    }

    private int addExponent(byte[] bytes, int letter, int end) {
        boolean down = letter + 1 < end && bytes[letter + 1] == '-';
        int first = down || (letter + 1 < end && bytes[letter + 1] == '+') ? letter + 2 : letter + 1;
        int power = 0;
        int at = first;
        for (; at < end && bytes[at] >= '0' && bytes[at] <= '9'; at++)
            power = Math.min(MAX_EXPONENT, power * 10 + bytes[at] - '0');
        exponent += down ? -power : power;
        return at == first ? letter : at;
    }

    /** Whether JSON allows the way it was written. */
    boolean isJson() {
        return json;
    }

    /** Whether BigDecimal can take its exponent. */
    boolean hasUsableExponent() {
        return Math.abs(exponent) < MAX_EXPONENT / 2;
    }

    /** Whether the number is whole, not negative, and all in {@link #digits}. */
    public boolean isUnsigned() {
        return small && exponent == 0 && !negative;
    }

    public boolean isNegative() {
        return negative;
    }

    public boolean isZero() {
        return small && digits == 0;
    }

    /** Whether {@link #digits} is below {@code limit}, and the exponent within {@code maxPower} of zero. */
    public boolean isWithin(long limit, int maxPower) {
        return small && digits >= 0 && digits < limit && Math.abs(exponent) <= maxPower;
    }

    /** The digits without the point, as 64 unsigned bits. */
    public long digits() {
        return digits;
    }

    public int exponent() {
        return exponent;
    }

    /** The number times ten to the {@code scale}, if that is whole and quick to get in a {@code long}; else {@link #INEXACT}. */
    public long scaled(int scale) {
        if (!small || digits < 0) return INEXACT;
        int power = exponent + scale;
        long magnitude = power == 0 ? digits : shifted(power);
        return negative ? -magnitude : magnitude; // INEXACT is its own negative.
    }

    private long shifted(int power) {
        if (Math.abs(power) >= POWERS.length) return INEXACT;
        long factor = POWERS[Math.abs(power)];
        if (power < 0) return digits % factor == 0 ? digits / factor : INEXACT;
        return Math.multiplyHigh(digits, factor) == 0 && digits * factor >= 0 ? digits * factor : INEXACT;
    }
}
