package dev.sluice.pipeline.json;

import dev.sluice.client.wire.LittleEndian;

/** Searches eight bytes at a time. In a result, the lowest set bit is in the first byte that matches. */
final class Words {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Words() {}

    static long equalTo(long word, char c) {
        long difference = word ^ (ONES * c);
        return (difference - ONES) & ~difference & HIGH_BITS;
    }

    static long controlOrNotAscii(long word) {
        return ((word - ONES * ' ') | word) & HIGH_BITS;
    }

    static int firstByte(long matches) {
        return Long.numberOfTrailingZeros(matches) >>> 3;
    }

    /** The index of the first line feed from {@code from} up to {@code to}, or -1. */
    static int lineFeed(byte[] bytes, int from, int to) {
        int at = from;
        for (; at <= to - 8; at += 8) {
            long matches = equalTo(LittleEndian.getLong(bytes, at), '\n');
            if (matches != 0) return at + firstByte(matches);
        }
        for (; at < to; at++) {
            if (bytes[at] == '\n') return at;
        }
        return -1;
    }
}
