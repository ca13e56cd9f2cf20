package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.pipeline.json.Scalar.Kind;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON in place, as its caller directs. It takes RFC 8259 in UTF-8, and also the {@code NaN} and {@code Infinity}
 * that Python writes. Anything else is a {@link MalformedJsonException}, in skipped values too.
 */
public final class JsonScanner implements JsonCursor {
    static final int MAX_DEPTH = 200;
    static final String TOO_DEEP = "the message is nested over " + MAX_DEPTH + " deep";
    static final int EXCERPT_LENGTH = 100;
    private static final int MAX_SPELLING_BYTES = 256;

    private final Scalar scalar = new Scalar();
    private final StringDecoder strings = new StringDecoder(this);
    private byte[] kept = new byte[0];
    private byte[] bytes = new byte[0];
    private int first;
    private int at;
    private int end;
    private int depth;

    public void reset(byte[] array, int start, int length) {
        bytes = array;
        first = start;
        at = start;
        end = start + length;
        depth = 0;
    }

    @Override
    public int peek() {
        if (at < end && bytes[at] > ' ') return bytes[at];
        while (at < end && isSpace(bytes[at])) at++;
        return at < end ? bytes[at] & 0xff : END;
    }

    @Override
    public int position() {
        return at;
    }

    @Override
    public void rewind(int position) {
        at = position;
    }

    @Override
    public int depth() {
        return depth;
    }

    @Override
    public void rewind(int position, int earlierDepth) {
        at = position;
        depth = earlierDepth;
    }

    /** Skips the mark that some writers put before UTF-8, if it comes next. */
    public void skipByteOrderMark() {
        if (end - at >= 3 && bytes[at] == (byte) 0xef && bytes[at + 1] == (byte) 0xbb && bytes[at + 2] == (byte) 0xbf)
            at += 3;
    }

    /** Skips {@code symbol} if it comes next. */
    public boolean skip(char symbol) {
        if (peek() != symbol) return false;
        at++;
        return true;
    }

    @Override
    public boolean beginObject() {
        return begin('}');
    }

    @Override
    public boolean nextMember() {
        return skip(',') || leave('}');
    }

    @Override
    public boolean beginArray() {
        return begin(']');
    }

    @Override
    public boolean nextElement() {
        return skip(',') || leave(']');
    }

    private boolean begin(char close) {
        at++;
        if (++depth > MAX_DEPTH) throw new MalformedJsonException(TOO_DEEP);
        return peek() != close || leave(close);
    }

    private boolean leave(char close) {
        if (!skip(close)) throw expected("a comma or " + close);
        depth--;
        return false;
    }

    @Override
    public Scalar key() {
        if (peek() != '"') throw expected("a field name in double quotes");
        value();
        if (!skip(':')) throw expected("a colon");
        return scalar;
    }

    @Override
    public boolean skipLead(Spelling lead) {
        if (!lead.isAt(bytes, at, end)) return false;
        at += lead.length();
        return true;
    }

    @Override
    public @Nullable Spelling spelling(int start) {
        peek();
        return at - start > MAX_SPELLING_BYTES ? null : new Spelling(Arrays.copyOfRange(bytes, start, at));
    }

    @Override
    public @Nullable Scalar plainValue() {
        byte[] text = bytes;
        int start = at;
        if (start == end) return null;
        if (text[start] == '"') {
            int stop = StringDecoder.plainEnd(text, start + 1, end);
            if (stop == end || text[stop] != '"') return null;
            scalar.set(Kind.STRING, text, start + 1, stop);
            at = stop + 1;
            return scalar;
        }
        int stop = scalar.setNumber(text, start, end);
        at = stop;
        return stop > start ? scalar : null;
    }

    @Override
    public Scalar value() {
        int c = peek();
        if (plainValue() != null) return scalar;
        if (c == '"') at = strings.decode(bytes, at + 1, end, scalar);
        else if (c == '{' || c == '[') compound();
        else word(c);
        return scalar;
    }

    @Override
    public void skipValue() {
        int c = peek();
        if (c == '{') {
            for (boolean more = beginObject(); more; more = nextMember()) {
                key();
                skipValue();
            }
        } else if (c == '[') {
            for (boolean more = beginArray(); more; more = nextElement()) skipValue();
        } else {
            value();
        }
    }

    @Override
    public String excerpt(int start) {
        int maxBytes = EXCERPT_LENGTH;
        at = start;
        depth = 0;
        peek();
        int from = at;
        skipValue();
        return new String(bytes, from, Math.min(at - from, maxBytes), UTF_8) + (at - from > maxBytes ? "..." : "");
    }

    private void word(int initial) {
        switch (initial) {
            case 't' -> word("true", Kind.TRUE);
            case 'f' -> word("false", Kind.FALSE);
            case 'n' -> word("null", Kind.NULL);
            case 'N' -> word("NaN", Kind.NUMBER);
            case 'I' -> word("Infinity", Kind.NUMBER);
            case '-' -> word("-Infinity", Kind.NUMBER);
            default -> throw expected("a value");
        }
    }

    private void word(String word, Kind kind) {
        for (int i = 0; i < word.length(); i++) {
            if (at + i >= end || bytes[at + i] != word.charAt(i)) throw expected("a value");
        }
        scalar.set(kind, bytes, at, at + word.length());
        at += word.length();
    }

    private void compound() {
        int start = at;
        skipValue();
        byte[] compact = at - start <= kept.length ? kept : new byte[at - start];
        if (compact.length <= StringDecoder.KEPT_BUFFER_BYTES) kept = compact;
        int length = 0;
        boolean quoted = false;
        for (int i = start; i < at; i++) {
            if (quoted || !isSpace(bytes[i])) compact[length++] = bytes[i];
            if (bytes[i] == '\\') compact[length++] = bytes[++i];
            else if (bytes[i] == '"') quoted = !quoted;
        }
        scalar.set(Kind.COMPOUND, compact, 0, length);
    }

    static boolean isSpace(int c) {
        return c == ' ' || c == '\n' || c == '\r' || c == '\t';
    }

    /** The error for finding something other than {@code what} next. */
    public MalformedJsonException expected(String what) {
        return expectedAt(at, what);
    }

    MalformedJsonException expectedAt(int index, String what) {
        String found = index >= end ? "the message ends" : "found " + describe(bytes[index]);
        return new MalformedJsonException(
                "not valid JSON: expected " + what + " at byte " + (index - first + 1) + ", but " + found);
    }

    private static String describe(byte b) {
        return b >= ' ' && b < 0x7f
                ? "'" + (char) b + "'"
                : "0x" + HexFormat.of().toHexDigits(b);
    }
}
