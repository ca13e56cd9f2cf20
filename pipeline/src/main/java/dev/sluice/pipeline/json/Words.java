package dev.sluice.pipeline.json;

import dev.sluice.client.wire.LittleEndian;

/** Works on eight bytes at a time. In a result, the lowest set bit is in the first byte that matches. */
public final class Words {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final long[] MASKS = {
        0, 0xffL, 0xffffL, 0xff_ffffL, 0xffff_ffffL, 0xff_ffff_ffffL, 0xffff_ffff_ffffL, 0xff_ffff_ffff_ffffL, -1
    };

    private Words() {}

    /** The eight bytes at {@code at}, with zeros for those past the array's end. */
    public static long load(byte[] bytes, int at) {
        return at <= bytes.length - 8 ? LittleEndian.getLong(bytes, at) : loadAtEnd(bytes, at);
    }

    private static long loadAtEnd(byte[] bytes, int at) {
        if (at < bytes.length && bytes.length >= 8)
            return LittleEndian.getLong(bytes, bytes.length - 8) >>> (8 * (at + 8 - bytes.length));
        long word = 0;
        for (int i = at; i < bytes.length; i++) word |= (bytes[i] & 0xffL) << (8 * (i - at));
        return word;
    }

    /** The bits of the first {@code count} bytes, for any count. It has no branch, since lengths are hard to predict. */
    static long mask(int count) {
        return MASKS[Math.max(0, Math.min(8, count))];
    }

    static long equalTo(long word, char c) {
        long difference = word ^ (ONES * c);
        return (difference - ONES) & ~difference & HIGH_BITS;
    }

    static boolean isAscii(long word) {
        return (word & HIGH_BITS) == 0;
    }

    /** Marks quotes, backslashes, controls and what is not ASCII. Flipping one bit puts the quote right after the controls. */
    static long notPlain(long word) {
        return (((word ^ ONES * 2) - ONES * 0x21) | ((word ^ ONES * '\\') - ONES) | word) & HIGH_BITS;
    }

    /** The index of the first byte that matches in two words, or 16. It has no branch, as lengths are hard to predict. */
    static int firstByte(long first, long second) {
        return firstByte(first) + (firstByte(second) & -(firstByte(first) >>> 3));
    }

    /** The index of the first byte that matches, or 8. */
    static int firstByte(long matches) {
        return Long.numberOfTrailingZeros(matches) >>> 3;
    }

    /** How many of the first bytes are digits. */
    public static int leadingDigits(long word) {
        long values = word ^ (ONES * '0');
        return firstByte(((values + ONES * (0x80 - 10)) | values) & HIGH_BITS);
    }

    /** The number that the first one to eight bytes spell. Each step joins neighbours: digits, then pairs, then fours. */
    public static long valueOfDigits(long word, int count) {
        long digits = (word ^ (ONES * '0')) << (64 - 8 * count);
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
        return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
    }

    /** The number that eight hex digits spell, or -1. */
    public static long valueOfHex(long word) {
        long valid = within(word, '0', '9') | within(word | ONES * 0x20, 'a', 'f');
        long digits = Long.reverseBytes((word & ONES * 0xf) + 9 * (word >>> 6 & ONES));
        long pairs = (digits | digits >>> 4) & 0x00ff00ff00ff00ffL;
        long fours = (pairs | pairs >>> 8) & 0x0000ffff0000ffffL;
        return valid == HIGH_BITS && isAscii(word) ? (fours | fours >>> 16) & 0xffffffffL : -1;
    }

    /** Marks the bytes from {@code low} to {@code high}, in a word of ASCII. */
    private static long within(long word, char low, char high) {
        return (word + ONES * (0x80 - low)) & ~(word + ONES * (0x7f - high)) & HIGH_BITS;
    }

    /** The index of the first of two symbols from {@code from} on, or {@code to}. */
    public static int indexOfEither(byte[] bytes, int from, int to, char one, char other) {
        for (int at = from; at < to; at += 8) {
            long word = load(bytes, at);
            long matches = equalTo(word, one) | equalTo(word, other);
            if (matches != 0) return Math.min(to, at + firstByte(matches));
        }
        return to;
    }

    /** The index of the first line feed from {@code from} up to {@code to}, or -1. */
    static int lineFeed(byte[] bytes, int from, int to) {
        int at = from;
        for (; at <= to - 16; at += 16) {
            long first = equalTo(LittleEndian.getLong(bytes, at), '\n');
            long second = equalTo(LittleEndian.getLong(bytes, at + 8), '\n');
            if ((first | second) != 0) return at + firstByte(first, second);
        }
        for (; at < to; at++) {
            if (bytes[at] == '\n') return at;
        }
        return -1;
    }
}
