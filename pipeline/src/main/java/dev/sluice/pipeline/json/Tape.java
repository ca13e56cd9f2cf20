package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sluice.client.wire.Buffers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Values that came in a binary form, laid out flat so that they can be read as JSON is, with no text made for them. A
 * format appends its values in order, and then hands over the {@link #cursor}. One instance serves many messages.
 *
 * <p>A value past a limit is an {@link IllegalArgumentException}.
 */
public final class Tape {
    /** A text that a schema knows beforehand: a field's name, or an enum's symbol. */
    public static final class Name {
        final byte[] text;
        final Spelling lead;

        /** {@code first} says whether the field comes first in its object. */
        public Name(String name, boolean first) {
            text = name.getBytes(UTF_8);
            String quoted = String.valueOf(JsonStringEncoder.getInstance().quoteAsString(name));
            lead = new Spelling(((first ? "\"" : ",\"") + quoted + "\":").getBytes(UTF_8));
        }
    }

    // A token's type is the low byte of its tag. The rest of the tag, and the token's value, are as noted.
    static final int NULL = 0;
    static final int TRUE = 1;
    static final int FALSE = 2;
    /** The scale, and the unscaled digits. */
    static final int NUMBER = 3;
    /** The width in bytes, and the bits of a double. */
    static final int FLOAT = 4;
    /** Which {@link TimeCount}, and the count. */
    static final int TIME = 5;
    /** For these two, the start in the message and the length, as the value's halves. */
    static final int STRING = 6;

    static final int BYTES = 7;
    /** The index in {@link #names}. */
    static final int NAME = 8;
    /** For these three, the index in {@link #apart}. */
    static final int STRING_APART = 9;

    static final int BYTES_APART = 10;
    static final int NUMBER_APART = 11;
    /** For these two, the position after their {@link #CLOSE}. */
    static final int OBJECT = 12;

    static final int ARRAY = 13;
    static final int CLOSE = 14;

    /** A null takes no bytes in some formats, so a message's size does not bound this. */
    private static final int MAX_TOKENS = 4_000_000;

    private static final int KEPT_TOKENS = 1 << 14;
    private static final int MAX_PLAIN_SCALE = 100;
    private static final Name[] NO_NAMES = {};
    private static final byte[] NO_BYTES = {};

    int[] tags = new int[64];
    long[] values = new long[64];
    int size;
    byte[] message = NO_BYTES;
    Name[] names = NO_NAMES;
    /** Texts that are not in the message. */
    final List<byte[]> apart = new ArrayList<>();

    private final TapeCursor cursor = new TapeCursor(this);
    private @Nullable List<String> rowFields;
    private int depth;

    /** Empties the tape, for values that refer to no message and no names. */
    public void reset() {
        reset(NO_BYTES, NO_NAMES, null);
    }

    /** Empties the tape, for values that refer to these bytes and names, and perhaps make a row of {@link #rowFields}. */
    public void reset(byte[] messageBytes, Name[] knownNames, @Nullable List<String> fields) {
        if (tags.length > KEPT_TOKENS && size <= KEPT_TOKENS) resize(KEPT_TOKENS);
        message = messageBytes;
        names = knownNames;
        rowFields = fields;
        apart.clear();
        size = 0;
        depth = 0;
    }

    /** If not null, the tape holds one object with these fields in this order, and its values come without their names. */
    public @Nullable List<String> rowFields() {
        return rowFields;
    }

    /** The cursor, at the first value. */
    public JsonCursor cursor() {
        cursor.rewind(0);
        return cursor;
    }

    public void addNull() {
        add(NULL, 0);
    }

    public void addBoolean(boolean value) {
        add(value ? TRUE : FALSE, 0);
    }

    public void addLong(long value) {
        add(NUMBER, value);
    }

    public void addDecimal(long unscaled, int scale) {
        if (scale >= 0 && scale <= MAX_PLAIN_SCALE) add(NUMBER | scale << 8, unscaled);
        else addDecimal(BigDecimal.valueOf(unscaled, scale));
    }

    public void addDecimal(BigDecimal value) {
        boolean plain = value.scale() >= 0 && value.scale() <= MAX_PLAIN_SCALE;
        addApart(NUMBER_APART, (plain ? value.toPlainString() : value.toString()).getBytes(UTF_8));
    }

    public void addFloat(float value) {
        add(FLOAT | Float.BYTES << 8, Double.doubleToRawLongBits(value));
    }

    public void addDouble(double value) {
        add(FLOAT | Double.BYTES << 8, Double.doubleToRawLongBits(value));
    }

    /** Days must fit an {@code int}. */
    @SuppressWarnings("EnumOrdinal") // The tape lives no longer than its message.
    public void addTime(TimeCount unit, long count) {
        if (unit.origin() == TimeCount.Origin.MIDNIGHT && (count < 0 || unit.second(count) >= 86_400))
            throw new IllegalArgumentException(count + " is not a time of day");
        add(TIME | unit.ordinal() << 8, count);
    }

    /** Adds a string, or a member's name, that the caller knows to be UTF-8 in the message. */
    public void addString(int start, int length) {
        add(STRING, (long) start << 32 | length);
    }

    /** Adds a part of the message that is no text, whatever it looks like. */
    public void addBytes(int start, int length) {
        add(BYTES, (long) start << 32 | length);
    }

    /** Adds a string, or a member's name, by its index in the known names. */
    public void addName(int index) {
        add(NAME, index);
    }

    /** Adds a string, or a member's name, if the bytes are UTF-8. Otherwise they are just bytes. */
    public void addText(byte[] text) {
        addApart(Utf8.isValid(text, 0, text.length) ? STRING_APART : BYTES_APART, text);
    }

    /** Begins an object, in which names and values take turns. Pass the result to {@link #end}. */
    public int beginObject() {
        return begin(OBJECT);
    }

    /** Begins an array. Pass the result to {@link #end}. */
    public int beginArray() {
        return begin(ARRAY);
    }

    public void end(int beginning) {
        add(CLOSE, 0);
        values[beginning] = size;
        depth--;
    }

    private int begin(int type) {
        if (++depth > JsonScanner.MAX_DEPTH) throw new IllegalArgumentException(JsonScanner.TOO_DEEP);
        add(type, 0);
        return size - 1;
    }

    private void addApart(int type, byte[] text) {
        add(type, apart.size());
        apart.add(text);
    }

    private void add(int tag, long value) {
        int at = size;
        if (at == tags.length) grow();
        tags[at] = tag;
        values[at] = value;
        size = at + 1;
    }

    private void grow() {
        if (size == MAX_TOKENS) throw new IllegalArgumentException("the message has over 4 million names and values");
        resize(Math.min(MAX_TOKENS, Buffers.grown(size, size + 1L)));
    }

    private void resize(int tokens) {
        tags = Arrays.copyOf(tags, tokens);
        values = Arrays.copyOf(values, tokens);
    }
}
