package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** The text of the string, number or word that a scanner read last. It is valid until the scanner reads on. */
public final class Scalar {
    /** {@code COMPOUND} is an object or an array, kept as its JSON text. */
    public enum Kind {
        STRING,
        NUMBER,
        TRUE,
        FALSE,
        NULL,
        COMPOUND
    }

    /** Longer than any number that a column holds; arithmetic on millions of digits would take minutes. */
    private static final int MAX_NUMBER_LENGTH = 1100;

    private Kind kind = Kind.NULL;
    private byte[] bytes = new byte[0];
    private int start;
    private int end;
    private final NumberText number = new NumberText();
    /** Whether {@link #number} holds this text already. */
    private boolean scanned;

    void set(Kind newKind, byte[] array, int from, int to) {
        kind = newKind;
        scanned = false;
        bytes = array;
        start = from;
        end = to;
    }

    /** Reads the JSON number at {@code from} and returns its end, which is {@code from} if there is none. */
    int setNumber(byte[] array, int from, int limit) {
        set(Kind.NUMBER, array, from, number.scan(array, from, limit));
        scanned = true;
        return number.isJson() ? end : from;
    }

    /** The text as a finite number, in quotes or not; null if it is none. */
    public @Nullable NumberText number() {
        boolean whole = scanned || (end > start && number.scan(bytes, start, end) == end);
        return whole && length() <= MAX_NUMBER_LENGTH && number.hasUsableExponent() ? number : null;
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public Kind kind() {
        return kind;
    }

    /** The array that holds the UTF-8 text, with no quotes or escapes, from {@link #start} up to {@link #end}. */
    public byte[] bytes() {
        return bytes;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    public int length() {
        return end - start;
    }

    @Override
    public String toString() {
        return new String(bytes, start, end - start, UTF_8);
    }
}
