package dev.sluice.pipeline.json;

/** Checks that bytes are text. */
public final class Utf8 {
    private Utf8() {}

    /** Whether all from {@code from} up to {@code to} is well-formed UTF-8. */
    public static boolean isValid(byte[] bytes, int from, int to) {
        // The first and the last word may overlap or be the same, which spares a branch on the length.
        int last = Math.max(from, to - 8);
        long all = (Words.load(bytes, from) | Words.load(bytes, last)) & Words.mask(to - from);
        for (int at = last - 8; at > from; at -= 8) all |= Words.load(bytes, at);
        return Words.isAscii(all) || hasValidSequences(bytes, from, to);
    }

    private static boolean hasValidSequences(byte[] bytes, int from, int to) {
        for (int at = from; at < to; ) {
            int length = bytes[at] >= 0 ? 1 : sequenceLength(bytes, at, to);
            if (length == 0) return false;
            at += length;
        }
        return true;
    }

    /** The length of the character at {@code at}, which is not ASCII, or 0 if it is malformed. */
    static int sequenceLength(byte[] bytes, int at, int end) {
        int length = Integer.numberOfLeadingZeros(~bytes[at] << 24);
        boolean valid = length >= 2 && length <= 4 && length <= end - at;
        int codePoint = bytes[at] & (0xff >> length);
        for (int i = 1; valid && i < length; i++) {
            valid = (bytes[at + i] & 0xc0) == 0x80;
            codePoint = codePoint << 6 | (bytes[at + i] & 0x3f);
        }
        boolean surrogate = codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
        return valid && length(codePoint) == length && Character.isValidCodePoint(codePoint) && !surrogate ? length : 0;
    }

    static int length(int codePoint) {
        if (codePoint < 0x800) return codePoint < 0x80 ? 1 : 2;
        return codePoint < 0x10000 ? 3 : 4;
    }
}
