package dev.sluice.client.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.wire.Buffers;
import dev.sluice.client.wire.WireInput;
import dev.sluice.client.wire.WireOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;

/** {@code String}: any bytes. The buffer holds them as the wire does, each after its length. Values are String. */
public final class StringColumn extends Column {
    private static final int MAX_LENGTH_BYTES = 5;

    private byte[] data = new byte[0];
    /** Where each row's length starts, and then where the next one will. */
    private int[] starts = {0};

    private int size;

    StringColumn(String type) {
        super(type);
    }

    @Override
    public int size() {
        return size;
    }

    /** Adds a copy of these bytes, which need not be UTF-8. */
    public void appendBytes(byte[] bytes, int offset, int length) {
        int at = putLength(length, length);
        System.arraycopy(bytes, offset, data, at, length);
        starts[++size] = at + length;
    }

    /** A copy of the bytes at {@code row}, as they are stored. */
    public byte[] getBytes(int row) {
        return Arrays.copyOfRange(data, valueStart(row), starts[row + 1]);
    }

    @Override
    public String get(int row) {
        int start = valueStart(row);
        return new String(data, start, starts[row + 1] - start, UTF_8);
    }

    @Override
    public void appendZero() {
        int end = putLength(0, 0);
        starts[++size] = end;
    }

    @Override
    public void truncate(int rows) {
        size = Objects.checkIndex(rows, size + 1);
    }

    @Override
    public long byteSize() {
        return starts[size];
    }

    @Override
    public long footprint() {
        return data.length + 4L * starts.length;
    }

    /**
     * Adds text, as UTF-8.
     *
     * @throws IllegalArgumentException if it has half of a surrogate pair
     */
    public void appendString(String text) {
        if (isAscii(text)) appendAscii(text);
        else appendBytes(utf8(text));
    }

    @Override
    void appendValue(Object value) {
        if (value instanceof String text) appendString(text);
        else appendBytes(bytesOf(value, this));
    }

    private void appendBytes(byte[] bytes) {
        appendBytes(bytes, 0, bytes.length);
    }

    private static boolean isAscii(String text) {
        int bits = 0;
        for (int at = 0; at < text.length(); at++) bits |= text.charAt(at);
        return bits < 0x80;
    }

    @SuppressWarnings("deprecation") // It keeps each character's low byte, and is the one copy that allocates nothing.
    private void appendAscii(String text) {
        int at = putLength(text.length(), text.length());
        text.getBytes(0, text.length(), data, at);
        starts[++size] = at + text.length();
    }

    static byte[] bytesOf(Object value, Column target) {
        return switch (value) {
            case byte[] bytes -> bytes;
            case CharSequence text -> utf8(text.toString());
            case Enum<?> constant -> constant.name().getBytes(UTF_8);
            default -> throw target.wrongClass(value);
        };
    }

    /** The JDK would write a question mark for half of a surrogate pair. */
    private static byte[] utf8(String text) {
        for (int at = 0; at < text.length(); ) {
            int point = text.codePointAt(at);
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)
                throw new IllegalArgumentException("the text has half of a surrogate pair at index " + at);
            at += Character.charCount(point);
        }
        return text.getBytes(UTF_8);
    }

    /** Starts a row with {@code room} bytes after its length, and returns where its value goes. */
    private int putLength(int length, int room) {
        int at = starts[size];
        long needed = (long) at + MAX_LENGTH_BYTES + room;
        if (needed > data.length) data = Arrays.copyOf(data, Buffers.grown(data.length, needed));
        if (size + 1 == starts.length) starts = Arrays.copyOf(starts, Buffers.grown(starts.length, size + 2L));
        int rest = length;
        for (; rest >= 0x80; rest >>>= 7) data[at++] = (byte) (rest | 0x80);
        data[at++] = (byte) rest;
        return at;
    }

    private int valueStart(int row) {
        int at = starts[Objects.checkIndex(row, size)];
        while (data[at] < 0) at++;
        return at + 1;
    }

    @Override
    void appendRow(Column source, int row) {
        appendValue(((StringColumn) source).getBytes(row));
    }

    @Override
    void read(WireInput in, int rows) throws IOException {
        size = 0;
        while (size < rows) {
            int length = in.readStringLength();
            int at = putLength(length, 0);
            data = in.readInto(data, at, length);
            starts[++size] = at + length;
        }
    }

    @Override
    void write(WireOutput out) throws IOException {
        out.write(data, 0, starts[size]);
    }
}
