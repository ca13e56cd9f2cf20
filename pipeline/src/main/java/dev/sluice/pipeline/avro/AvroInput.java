package dev.sluice.pipeline.avro;

import dev.sluice.client.wire.LittleEndian;
import dev.sluice.pipeline.json.Words;

/** Reads Avro's numbers and lengths in place, and never past the message's end. */
final class AvroInput {
    private static final long HIGH_BITS = 0x8080808080808080L;

    private byte[] bytes = {};
    private int at;
    private int end;

    void reset(byte[] array, int start, int length) {
        bytes = array;
        at = start;
        end = start + length;
    }

    byte[] bytes() {
        return bytes;
    }

    int position() {
        return at;
    }

    int remaining() {
        return end - at;
    }

    /** Passes over {@code count} bytes, and returns where they begin. */
    int take(int count) {
        if (count > end - at) throw cut();
        at += count;
        return at - count;
    }

    int readFixedInt() {
        return LittleEndian.getInt(bytes, take(Integer.BYTES));
    }

    long readFixedLong() {
        return LittleEndian.getLong(bytes, take(Long.BYTES));
    }

    int readInt() {
        long value = readLong();
        if (value != (int) value) throw new IllegalArgumentException(value + " is too large for an int");
        return (int) value;
    }

    /** Reads a number that must be from 0 up to {@code count}. */
    int readIndex(int count, String what) {
        long index = readLong();
        if (index < 0 || index >= count) throw new IllegalArgumentException("there is no " + what + " " + index);
        return (int) index;
    }

    /** Reads how many bytes follow, which must all be there. */
    int readLength() {
        // Nearly all lengths are one byte, whose highest bit would go on and whose lowest is the sign.
        long length = at < end && (bytes[at] & 0x81) == 0 ? bytes[at++] >> 1 : readLong();
        if (length < 0) throw new IllegalArgumentException("a length is negative");
        if (length > end - at) throw cut();
        return (int) length;
    }

    long readLong() {
        long zigzag = readVarint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    private long readVarint() {
        long word = Words.load(bytes, at);
        long lastBytes = ~word & HIGH_BITS;
        if (lastBytes == 0) return readVarintByBytes();
        take((Long.numberOfTrailingZeros(lastBytes) + 1) >>> 3);
        // Sizes are hard to predict, so the groups of seven bits are joined with no loop: in pairs, fours, then all.
        long groups = word & (lastBytes ^ (lastBytes - 1));
        long pairs = (groups & 0x007f007f007f007fL) | (groups & 0x7f007f007f007f00L) >>> 1;
        long fours = (pairs & 0x00003fff00003fffL) | (pairs & 0x3fff00003fff0000L) >>> 2;
        return (fours & 0x0fffffffL) | (fours & 0x0fffffff00000000L) >>> 4;
    }

    private long readVarintByBytes() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[take(1)];
            if (shift == 63 && (next & ~1) != 0) throw new IllegalArgumentException("a number has over 64 bits");
            value |= (next & 0x7fL) << shift;
            if (next >= 0) return value;
        }
    }

    private static IllegalArgumentException cut() {
        return new IllegalArgumentException("the message ends within a value");
    }
}
