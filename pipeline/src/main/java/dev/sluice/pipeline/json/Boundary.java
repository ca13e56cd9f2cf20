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
    }

    private boolean inArray;
    private int indent;
    private int depth;
    private int previous;
    private boolean quoted;
    private boolean escaped;
    private boolean broken;
    /** Whether the first line is a lone bracket, after which a line may begin with a name and no indent. */
    private boolean pretty;

    private int symbols;
    private boolean firstLine;
    /** The indent of the line that is beginning, or -1 within a line. */
    private int lineIndent;

    void start(boolean insideArray, int indentOfLine) {
        inArray = insideArray;
        indent = indentOfLine;
        depth = 0;
        previous = ',';
        quoted = false;
        escaped = false;
        broken = false;
        symbols = 0;
        firstLine = true;
        lineIndent = -1;
    }

    boolean isBroken() {
        return broken;
    }

    /** Whether the bytes up to the next quote, backslash or line end would change nothing. */
    boolean isInString() {
        return quoted && !escaped;
    }

    Verdict accept(int c) {
        if (c == '\n') return endOfLine();
        if (quoted) {
            quoted = escaped || c != '"';
            escaped = !escaped && c == '\\';
            return Verdict.GO_ON;
        }
        if (JsonScanner.isSpace(c)) {
            if (lineIndent >= 0) lineIndent++;
            return Verdict.GO_ON;
        }
        if (inArray && depth == 0 && symbols > 0 && !broken && (c == ',' || c == ']')) return Verdict.ENDS_BEFORE;
        boolean fallback = lineIndent >= 0 && lineIndent <= indent && !(pretty && "\"}],".indexOf(c) >= 0);
        lineIndent = -1;
        symbol(c);
        return fallback ? Verdict.FALLBACK : Verdict.GO_ON;
    }

    private void symbol(int c) {
        if (c == '{' || c == '[') {
            boolean mayOpen = depth == 0 || previous == ':' || previous == '[' || previous == ',';
            broken |= !mayOpen || depth > JsonScanner.MAX_DEPTH;
            depth++;
        } else if (c == '}' || c == ']') {
            depth--;
        }
        quoted = c == '"';
        previous = c;
        symbols++;
    }

    private Verdict endOfLine() {
        if (firstLine) pretty = symbols == 1;
        if (depth <= 0 && (firstLine || !broken)) return Verdict.ENDS_BEFORE;
        broken |= quoted;
        quoted = false;
        escaped = false;
        firstLine = false;
        lineIndent = 0;
        return Verdict.GO_ON;
    }
}
