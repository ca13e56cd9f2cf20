package dev.sluice.pipeline.json;

/**
 * Follows one message, byte by byte, to find where it ends, even if it is broken.
 *
 * <p>A message ends where its brackets close: at the end of that line or, inside a top-level array, at once. One that never
 * closes ends before the first later line that could begin a message, so that it takes no neighbour with it and none of its
 * inner objects passes for a message. Such a line is only a <em>fallback</em> until the message is known to be broken.
 */
final class Boundary {
    enum Verdict {
        GO_ON,
        /** This byte is the first that is not the message's. */
        ENDS_BEFORE,
        /** The line that this byte begins could begin another message. */
        FALLBACK,
        /** By its indent, this brace closes the message. */
        FALLBACK_AFTER,
    }

    /** For each open bracket, from 1, whether it is an array's. */
    private final boolean[] isList = new boolean[JsonScanner.MAX_DEPTH + 2];

    private boolean inArray;
    private int indent;
    private int hang;
    private int depth;
    private int previous;
    private boolean quoted;
    private boolean escaped;
    private boolean broken;
    /** Whether the first line is a lone bracket. */
    private boolean pretty;
    /** Whether it is pretty but not indented, so that only brackets tell an inner object from the next message. */
    private boolean flat;

    private long symbols;
    private boolean firstLine;
    private boolean inIndent;
    private int lineIndent;

    /** {@code hanging} counts the bytes between the indent and the message, as in {@code [ {"a":1}}. */
    void start(boolean insideArray, int indentOfLine, int hanging) {
        inArray = insideArray;
        indent = indentOfLine;
        hang = hanging;
        depth = 0;
        previous = ',';
        quoted = false;
        escaped = false;
        broken = false;
        pretty = false;
        flat = false;
        symbols = 0;
        firstLine = true;
        inIndent = false;
        lineIndent = indentOfLine;
    }

    boolean isBroken() {
        return broken;
    }

    /** Whether the bytes up to the next quote, backslash or line end would change nothing. */
    boolean isInString() {
        return quoted && !escaped;
    }

    /** Whether this line is indented more than the first. */
    boolean isIndented() {
        return lineIndent > indent;
    }

    /** Takes back an end that was due to one closing bracket too many. */
    void reopen() {
        depth = 1;
        isList[1] = false;
        broken = true;
    }

    Verdict accept(int c) {
        if (c == '\n') return endOfLine();
        if (quoted) {
            quoted = escaped || c != '"';
            escaped = !escaped && c == '\\';
            return Verdict.GO_ON;
        }
        if (JsonScanner.isSpace(c)) {
            if (inIndent) lineIndent++;
            return Verdict.GO_ON;
        }
        if (isClosed() && ((inArray && (c == ',' || c == ']')) || (pretty && c == '{'))) return Verdict.ENDS_BEFORE;
        Verdict verdict = inIndent ? startOfLine(c) : Verdict.GO_ON;
        inIndent = false;
        symbol(c);
        return verdict;
    }

    /** Once a message of several lines is broken, its indents say more than its brackets. */
    private boolean isClosed() {
        return depth == 0 && symbols > 0 && (firstLine || !broken);
    }

    private Verdict startOfLine(int c) {
        if (!pretty) return lineIndent <= indent + hang ? Verdict.FALLBACK : Verdict.GO_ON;
        if (symbols == 1) flat = !isIndented();
        if (isIndented() || (flat && expectsElement())) return Verdict.GO_ON;
        if (c == '}' && !flat && (broken || depth != 1)) return Verdict.FALLBACK_AFTER;
        return c == '{' || c == '[' || c == MessageSplitter.BOM_START ? Verdict.FALLBACK : Verdict.GO_ON;
    }

    private boolean expectsElement() {
        return depth < isList.length && isList[depth] && (previous == '[' || previous == ',');
    }

    private void symbol(int c) {
        if (c == '{' || c == '[') {
            broken |= depth >= JsonScanner.MAX_DEPTH || !(depth == 0 || previous == ':' || expectsElement());
            if (depth < Integer.MAX_VALUE && ++depth < isList.length) isList[depth] = c == '[';
        } else if ((c == '}' || c == ']') && depth > 0) {
            depth--;
        }
        quoted = c == '"';
        previous = c;
        symbols++;
    }

    private Verdict endOfLine() {
        if (isClosed()) return Verdict.ENDS_BEFORE;
        if (firstLine) pretty = symbols == 1;
        broken |= quoted;
        quoted = false;
        escaped = false;
        firstLine = false;
        inIndent = true;
        lineIndent = 0;
        return Verdict.GO_ON;
    }
}
