package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;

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

    private Kind kind = Kind.NULL;
    private byte[] bytes = new byte[0];
    private int start;
    private int end;

    void set(Kind newKind, byte[] array, int from, int to) {
        kind = newKind;
        bytes = array;
        start = from;
        end = to;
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
