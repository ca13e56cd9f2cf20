package dev.sluice.pipeline.json;

import dev.sluice.client.wire.Buffers;
import dev.sluice.client.wire.LittleEndian;
import java.util.Arrays;
import java.util.HexFormat;

/** The strings that need work: it resolves their escapes, and checks that they are valid UTF-8. */
final class StringDecoder {
    static final int KEPT_BUFFER_BYTES = 64 << 10;

    /** What a backslash and each byte stand for, or 0. */
    private static final byte[] ESCAPED = new byte[256];

    static {
        String letters = "\"\\/bfnrt";
        for (int i = 0; i < letters.length(); i++) ESCAPED[letters.charAt(i)] = (byte) "\"\\/\b\f\n\r\t".charAt(i);
    }

    private final JsonScanner errors;
    private byte[] kept = new byte[256];

    StringDecoder(JsonScanner errors) {
        this.errors = errors;
    }

    /** Where the run of ASCII that stands for itself stops, at {@code end} at the latest. */
    static int plainEnd(byte[] bytes, int from, int end) {
        int count = plainCount(bytes, from);
        return Math.min(end, count < 16 ? from + count : longPlainEnd(bytes, from + 16, end));
    }

    /** How many of sixteen bytes are plain. */
    private static int plainCount(byte[] bytes, int at) {
        return Words.firstByte(Words.notPlain(Words.load(bytes, at)), Words.notPlain(Words.load(bytes, at + 8)));
    }

    private static int longPlainEnd(byte[] bytes, int from, int end) {
        int at = from;
        for (; at <= end - 16; at += 16) {
            long first = Words.notPlain(LittleEndian.getLong(bytes, at));
            long second = Words.notPlain(LittleEndian.getLong(bytes, at + 8));
            if ((first | second) != 0) return at + Words.firstByte(first, second);
        }
        return at + plainCount(bytes, at);
    }

    /** Decodes the string whose text begins at {@code start}, and returns the index after its closing quote. */
    int decode(byte[] bytes, int start, int end, Scalar result) {
        byte[] text = kept;
        int length = 0;
        int at = start;
        while (true) {
            int stop = literalEnd(bytes, at, end);
            boolean closed = stop < end && bytes[stop] == '"';
            if (closed && at == start) {
                result.set(Scalar.Kind.STRING, bytes, start, stop);
                return stop + 1;
            }
            long needed = length + (stop - at) + 4L;
            if (needed > text.length) text = Arrays.copyOf(text, Buffers.grown(text.length, needed));
            System.arraycopy(bytes, at, text, length, stop - at);
            length += stop - at;
            if (closed) {
                if (text.length <= KEPT_BUFFER_BYTES) kept = text;
                result.set(Scalar.Kind.STRING, text, 0, length);
                return stop + 1;
            }
            if (stop == end || bytes[stop] != '\\') throw errors.expectedAt(stop, "the rest of a string");
            int codePoint = escape(bytes, stop, end);
            length = putUtf8(codePoint, text, length);
            at = stop + (bytes[stop + 1] == 'u' ? 6 * Character.charCount(codePoint) : 2);
        }
    }

    private int literalEnd(byte[] bytes, int from, int end) {
        int at = plainEnd(bytes, from, end);
        while (at < end && bytes[at] < 0) {
            while (at < end && bytes[at] < 0) at += sequenceLength(bytes, at, end);
            at = plainEnd(bytes, at, end);
        }
        return at;
    }

    private int sequenceLength(byte[] bytes, int at, int end) {
        int length = Utf8.sequenceLength(bytes, at, end);
        if (length == 0) throw errors.expectedAt(at, "text in UTF-8");
        return length;
    }

    private int escape(byte[] bytes, int at, int end) {
        int simple = at + 1 < end ? ESCAPED[bytes[at + 1] & 0xff] : 0;
        if (simple != 0) return simple;
        char unit = codeUnit(bytes, at, end, "an escape");
        if (!Character.isSurrogate(unit)) return unit;
        char low = codeUnit(bytes, at + 6, end, "the other half of a surrogate pair");
        if (!Character.isSurrogatePair(unit, low)) throw errors.expectedAt(at, "a surrogate pair");
        return Character.toCodePoint(unit, low);
    }

    private char codeUnit(byte[] bytes, int at, int end, String what) {
        if (end - at < 6 || bytes[at] != '\\' || bytes[at + 1] != 'u') throw errors.expectedAt(at, what);
        int unit = 0;
        for (int i = at + 2; i < at + 6; i++) {
            if (!HexFormat.isHexDigit(bytes[i])) throw errors.expectedAt(i, "a hex digit");
            unit = unit << 4 | HexFormat.fromHexDigit(bytes[i]);
        }
        return (char) unit;
    }

    private static int putUtf8(int codePoint, byte[] text, int at) {
        if (codePoint < 0x80) {
            text[at] = (byte) codePoint;
            return at + 1;
        }
        int length = Utf8.length(codePoint);
        text[at] = (byte) (0xff00 >> length | codePoint >> (6 * (length - 1)));
        for (int i = 1; i < length; i++) text[at + i] = (byte) (0x80 | (codePoint >> (6 * (length - 1 - i)) & 0x3f));
        return at + length;
    }
}
