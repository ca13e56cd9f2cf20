package dev.sluice.pipeline.format;

import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.json.Words;
import java.util.HexFormat;

/** A position in text, and the steps over literals that SQL and JSON share: strings, brackets and bare words. */
final class Literals {
    static final int END = -1;
    private static final int MAX_DEPTH = 1000;
    private static final boolean[] ENDS_WORD = new boolean[256];

    static {
        ",:()[]{}'\" \t\r\n".chars().forEach(symbol -> ENDS_WORD[symbol] = true);
    }

    final char quote;
    byte[] bytes = {};
    int at;
    int end;

    private final byte[] closers = new byte[MAX_DEPTH];

    /** The quote tells JSON from SQL. */
    Literals(char quote) {
        this.quote = quote;
    }

    boolean isJson() {
        return quote == '"';
    }

    void reset(byte[] text, int from, int to) {
        bytes = text;
        at = from;
        end = to;
    }

    /** Skips white space, and gives the byte after it, or {@link #END}. */
    int peek() {
        for (; at < end; at++) {
            byte symbol = bytes[at];
            if (symbol != ' ' && symbol != '\n' && symbol != '\t' && symbol != '\r') return symbol & 0xff;
        }
        return END;
    }

    /** Skips the symbol if it comes next. */
    boolean skip(char symbol) {
        if (peek() != symbol) return false;
        at++;
        return true;
    }

    void expect(char symbol) {
        if (!skip(symbol)) throw expected(String.valueOf(symbol));
    }

    void expectEnd() {
        if (peek() != END) throw expected("nothing more");
    }

    BadMessageException expected(String what) {
        return new BadMessageException("expected " + what + ", but "
                + (peek() == END ? "the text ends" : "found " + Excerpt.of(bytes, at, end)));
    }

    /** Steps over the next value, and returns where it began. */
    int skipValue() {
        int first = peek();
        int from = at;
        if (first == quote) skipString();
        else if (first == '(' || first == '[' || first == '{') skipBrackets();
        else while (at < end && !ENDS_WORD[bytes[at] & 0xff]) at++;
        if (at == from) throw expected("a value");
        return from;
    }

    /** Steps over an array, and returns its length. */
    int skipArray() {
        expect('[');
        int length = 0;
        for (; !skip(']'); length++) {
            skipValue();
            if (peek() != ']') expect(',');
        }
        return length;
    }

    private void skipString() {
        int from = at;
        for (int next = from + 1; (next = Words.indexOfEither(bytes, next, end, quote, '\\')) < end; ) {
            if (bytes[next] == '\\') {
                next = afterEscape(next);
            } else if (!isJson() && next + 1 < end && bytes[next + 1] == quote) {
                next += 2;
            } else {
                at = next + 1;
                return;
            }
        }
        throw new BadMessageException("a quote is never closed: " + Excerpt.of(bytes, from, end));
    }

    /** Where the text goes on after a backslash. The server takes any bytes for hex digits, a quote or a line end too. */
    int afterEscape(int backslash) {
        if (backslash + 1 == end) throw new BadMessageException("the text ends in a backslash");
        int digits = bytes[backslash + 1] == (isJson() ? 'u' : 'x') ? (isJson() ? 4 : 2) : 0;
        int after = backslash + 2 + digits;
        for (int digit = backslash + 2; digit < after; digit++) {
            if (digit == end || !HexFormat.isHexDigit(bytes[digit]))
                throw new BadMessageException("an escape lacks its hex digits: " + Excerpt.of(bytes, backslash, end));
        }
        return after;
    }

    private void skipBrackets() {
        int from = at;
        int depth = 0;
        do {
            if (at == end) throw new BadMessageException("a bracket is never closed: " + Excerpt.of(bytes, from, end));
            byte symbol = bytes[at];
            if (symbol == quote) {
                skipString();
                continue;
            }
            if (symbol == '(' || symbol == '[' || symbol == '{') {
                if (depth == MAX_DEPTH) throw new BadMessageException("brackets are nested over 1,000 deep");
                closers[depth++] = (byte) (symbol == '(' ? ')' : symbol == '[' ? ']' : '}');
            } else if ((symbol == ')' || symbol == ']' || symbol == '}') && closers[--depth] != symbol) {
                throw expected(String.valueOf((char) closers[depth]));
            }
            at++;
        } while (depth > 0);
    }

    /** Whether the text between two positions is this word of small letters, in any case. */
    boolean isWord(int from, int to, String word) {
        if (to - from != word.length()) return false;
        for (int i = 0; i < word.length(); i++) {
            if ((bytes[from + i] | 0x20) != word.charAt(i)) return false;
        }
        return true;
    }
}
