package dev.sluice.pipeline.json;

import dev.sluice.client.wire.LittleEndian;

/** Works on eight bytes at a time. In a result, the lowest set bit is in the first byte that matches. */
final class Words {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Words() {}

    /** The eight bytes at {@code at}, with zeros for those past the array's end. */
    static long load(byte[] bytes, int at) {
        return at <= bytes.length - 8 ? LittleEndian.getLong(bytes, at) : loadAtEnd(bytes, at);
    }

    private static long loadAtEnd(byte[] bytes, int at) {
        long word = 0;
        for (int i = at; i < bytes.length; i++) word |= (bytes[i] & 0xffL) << (8 * (i - at));
        return word;
    }

    /** The bits of the first {@code count} bytes, for any count. It has no branch, since lengths are hard to predict. */
    static long mask(int count) {
        int half = 4 * Math.max(0, Math.min(8, count));
        return (1L << half << half) - 1;
    }

    static long equalTo(long word, char c) {
        long difference = word ^ (ONES * c);
        return (difference - ONES) & ~difference & HIGH_BITS;
    }

    static boolean isAscii(long word) {
        return (word & HIGH_BITS) == 0;
    }

    static long controlOrNotAscii(long word) {
        return ((word - ONES * ' ') | word) & HIGH_BITS;
    }

    /** The index of the first byte that matches, or 8. */
    static int firstByte(long matches) {
        return Long.numberOfTrailingZeros(matches) >>> 3;
    }

    /** How many of the first bytes are digits. */
    static int leadingDigits(long word) {
        long values = word ^ (ONES * '0');
        return firstByte(((values + ONES * (0x80 - 10)) | values) & HIGH_BITS);
    }

    /** The number that the first one to eight bytes spell. Each step joins neighbours: digits, then pairs, then fours. */
    static long valueOfDigits(long word, int count) {
        long digits = (word ^ (ONES * '0')) << (64 - 8 * count);
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
        return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
    }

    /** The index of the first line feed from {@code from} up to {@code to}, or -1. */
    static int lineFeed(byte[] bytes, int from, int to) {
        int at = from;
        for (; at <= to - 16; at += 16) {
            long first = equalTo(LittleEndian.getLong(bytes, at), '\n');
            long second = equalTo(LittleEndian.getLong(bytes, at + 8), '\n');
            if ((first | second) != 0) return at + firstByte(first) + (firstByte(first) >>> 3) * firstByte(second);
        }
        for (; at < to; at++) {
            if (bytes[at] == '\n') return at;
        }
        return -1;
    }
}
