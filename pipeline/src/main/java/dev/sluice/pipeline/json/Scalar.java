package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The string, number or word that a cursor read last. It is valid until the cursor reads on. A value that came in a binary
 * form gets its text only if that is asked for.
 */
public final class Scalar {
    /** {@code COMPOUND} is an object or an array, kept as its JSON text. Only a binary form has the last two. */
    public enum Kind {
        STRING,
        NUMBER,
        TRUE,
        FALSE,
        NULL,
        COMPOUND,
        BYTES,
        TIME
    }

    /** Longer than any number that a column holds; arithmetic on millions of digits would take minutes. */
    private static final int MAX_NUMBER_LENGTH = 1100;

    // How the value came. These are numbers because storing a reference costs more, and this is done for every value.
    private static final int TEXT = 0;
    /** Text that {@link #number} holds already. */
    private static final int SCANNED = 1;

    private static final int DECIMAL = 2;
    private static final int FLOAT = 3;
    private static final int DOUBLE = 4;
    private static final int COUNT = 5;

    private static final int UNSPELLED = -1;

    private Kind kind = Kind.NULL;
    private int form;
    private byte[] bytes = new byte[0];
    private int start;
    private int end;
    private final NumberText number = new NumberText();
    /** A decimal's unscaled digits, a double's bits, or a time's count. */
    private long binary;

    private TimeCount timeCount = TimeCount.MILLIS;

    @SuppressWarnings("ReferenceEquality") // This only saves a store.
    void set(Kind newKind, byte[] array, int from, int to) {
        if (kind != newKind) kind = newKind;
        if (bytes != array) bytes = array;
        form = TEXT;
        start = from;
        end = to;
    }

    /** Reads the JSON number at {@code from} and returns its end, which is {@code from} if there is none. */
    int setNumber(byte[] array, int from, int limit) {
        set(Kind.NUMBER, array, from, number.scan(array, from, limit));
        form = SCANNED;
        return number.isJson() ? end : from;
    }

    void setDecimal(long unscaled, int scale) {
        setBinary(Kind.NUMBER, DECIMAL, unscaled);
        number.set(unscaled, scale);
    }

    void setFloat(long doubleBits, boolean single) {
        setBinary(Kind.NUMBER, single ? FLOAT : DOUBLE, doubleBits);
    }

    void setTime(TimeCount unit, long count) {
        setBinary(Kind.TIME, COUNT, count);
        if (timeCount != unit) timeCount = unit;
    }

    private void setBinary(Kind newKind, int newForm, long value) {
        if (kind != newKind) kind = newKind;
        form = newForm;
        binary = value;
        end = UNSPELLED;
    }

    private void spell() {
        String text = switch (form) {
            case DECIMAL -> BigDecimal.valueOf(binary, -number.exponent()).toPlainString();
            case FLOAT -> Float.toString((float) binaryFloat());
            case DOUBLE -> Double.toString(binaryFloat());
            default -> timeCount.text(binary);
        };
        bytes = text.getBytes(UTF_8);
        start = 0;
        end = bytes.length;
    }

    /** The value as a finite number, in quotes or not; null if it is none. */
    public @Nullable NumberText number() {
        if (form == DECIMAL) return number;
        boolean whole = form == SCANNED || (length() > 0 && number.scan(bytes, start, end) == end);
        return whole && end - start <= MAX_NUMBER_LENGTH && number.hasUsableExponent() ? number : null;
    }

    /** Whether it came as a float's bits. Its text is then the shortest that reads back as them. */
    public boolean isBinaryFloat() {
        return form == FLOAT || form == DOUBLE;
    }

    public double binaryFloat() {
        return Double.longBitsToDouble(binary);
    }

    /** What the {@link #count} of a {@link Kind#TIME} counts. */
    public TimeCount timeCount() {
        return timeCount;
    }

    public long count() {
        return binary;
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public Kind kind() {
        return kind;
    }

    /** The array that holds the text, with no quotes or escapes, from {@link #start} up to {@link #end}. */
    public byte[] bytes() {
        if (end == UNSPELLED) spell();
        return bytes;
    }

    public int start() {
        if (end == UNSPELLED) spell();
        return start;
    }

    public int end() {
        if (end == UNSPELLED) spell();
        return end;
    }

    public int length() {
        return end() - start;
    }

    /**
     * The text, with nothing replaced.
     *
     * @throws IllegalArgumentException if it is bytes that are not UTF-8
     */
    public String text() {
        if (kind == Kind.BYTES && !Utf8.isValid(bytes, start, end))
            throw new IllegalArgumentException(
                    "bytes that are not UTF-8 fit only a String or a FixedString of their own");
        return toString();
    }

    @Override
    public String toString() {
        return new String(bytes(), start(), length(), UTF_8);
    }
}
