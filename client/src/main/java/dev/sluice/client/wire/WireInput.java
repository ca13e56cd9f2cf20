package dev.sluice.client.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Reads the protocol's primitive values from a stream, through a buffer of its own. */
public final class WireInput {
    private static final int MAX_STRING_BYTES = 1 << 30;
    /** A read this long is worth a call of its own, which saves a copy. */
    private static final int LEAST_UNBUFFERED_BYTES = 16 << 10;

    private final InputStream source;
    private final byte[] buffer = new byte[64 << 10];
    private int position;
    private int limit;

    public WireInput(InputStream source) {
        this.source = source;
    }

    public int readByte() throws IOException {
        if (position == limit) fill();
        return buffer[position++] & 0xff;
    }

    public int readInt32() throws IOException {
        return (int) readFixed(4);
    }

    public long readInt64() throws IOException {
        return readFixed(8);
    }

    /** Reads an unsigned integer of one to eight bytes. */
    public long readFixed(int width) throws IOException {
        if (limit - position >= 8) {
            long word = LittleEndian.getLong(buffer, position);
            position += width;
            return word & (-1L >>> (64 - 8 * width));
        }
        long value = 0;
        for (int i = 0; i < width; i++) value |= (long) readByte() << (8 * i);
        return value;
    }

    public long readVarUInt() throws IOException {
        long value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            int next = readByte();
            value |= (long) (next & 0x7f) << shift;
            if (next < 0x80) return value;
        }
        throw new MalformedDataException("a variable-length integer has more than 64 bits");
    }

    public int readStringLength() throws IOException {
        return bounded(readVarUInt(), MAX_STRING_BYTES, "a string's length");
    }

    public String readString() throws IOException {
        int length = readStringLength();
        if (length > limit - position) return new String(readInto(new byte[0], 0, length), 0, length, UTF_8);
        position += length;
        return new String(buffer, position - length, length, UTF_8);
    }

    /** Passes over {@code count} strings. */
    public void skipStrings(int count) throws IOException {
        for (int i = 0; i < count; i++) skip(readStringLength());
    }

    /** Passes over {@code count} bytes. */
    public void skip(long count) throws IOException {
        long left = count;
        while (left > limit - position) {
            left -= limit - position;
            fill();
        }
        position += (int) left;
    }

    /**
     * Reads {@code length} bytes to {@code offset} of {@code target}, or of a larger copy, which it returns. The copy
     * grows only as bytes arrive, so a false length cannot exhaust memory.
     */
    public byte[] readInto(byte[] target, int offset, long length) throws IOException {
        int end = bounded(offset + length, Integer.MAX_VALUE - 16, "a column's size");
        byte[] bytes = target;
        for (int at = offset; at < end; ) {
            int room = Math.min(end, bytes.length) - at;
            if (position == limit && room >= LEAST_UNBUFFERED_BYTES) {
                at += readSome(bytes, at, room);
                continue;
            }
            if (position == limit) fill();
            int count = Math.min(end - at, limit - position);
            if (at + count > bytes.length) bytes = Arrays.copyOf(bytes, Buffers.grown(bytes.length, at + count));
            System.arraycopy(buffer, position, bytes, at, count);
            position += count;
            at += count;
        }
        return bytes;
    }

    /** Whether a read would find a byte without waiting. */
    public boolean hasBytes() throws IOException {
        return position < limit || source.available() > 0;
    }

    /** Whether bytes have been taken from the stream and not read. */
    public boolean hasBuffered() {
        return position < limit;
    }

    /** Checks a count from the wire before it sizes anything. */
    public static int bounded(long count, int max, String what) throws MalformedDataException {
        if (count < 0 || count > max) {
            throw new MalformedDataException(what + " is " + Long.toUnsignedString(count) + ", over " + max);
        }
        return (int) count;
    }

    private void fill() throws IOException {
        limit = readSome(buffer, 0, buffer.length);
        position = 0;
    }

    private int readSome(byte[] target, int offset, int length) throws IOException {
        int count = source.read(target, offset, length);
        if (count <= 0) throw new EOFException("the server closed the connection");
        return count;
    }
}
