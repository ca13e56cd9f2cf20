package dev.sluice.pipeline.json;

import dev.sluice.pipeline.json.Boundary.Verdict;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Finds the messages in a stream of JSON: one object a line, pretty-printed objects, or the elements of top-level arrays.
 * Where a message ends depends on the bytes alone, never on how they arrive, so a second reading finds the same messages.
 */
public final class MessageSplitter {
    private static final int WINDOW_BYTES = 256 << 10;
    private static final int MAX_LOOK_AHEAD = 1000;
    private static final int NONE = -1;
    static final byte BOM_START = (byte) 0xef;

    /** Takes the part of a message beyond {@link Message#MAX_KEPT_BYTES}. */
    public interface Overflow {
        void write(long messageOffset, byte[] bytes, int from, int length) throws IOException;
    }

    private final InputStream in;
    private final Overflow overflow;
    private final Boundary boundary = new Boundary();

    private byte[] buffer;
    private int limit;
    private boolean drained;
    /** The stream offset of the buffer's first byte, as seen from {@code at}. */
    private long base;

    private int start;
    private int length;
    private int at;
    private long offset;
    private long line;
    private long lineAtCursor = 1;
    private int indent;
    private int hang;
    private boolean inIndent = true;
    private boolean inArray;

    /** Reads a stream, a window at a time. */
    public MessageSplitter(InputStream in, Overflow overflow) {
        this.in = in;
        this.overflow = overflow;
        buffer = new byte[WINDOW_BYTES];
    }

    /** Reads bytes that are all there, in place. */
    public MessageSplitter(byte[] bytes) {
        if (bytes.length > Message.MAX_KEPT_BYTES)
            throw new IllegalArgumentException("too many bytes to split in place");
        in = InputStream.nullInputStream();
        overflow = (messageOffset, rest, from, count) -> {};
        buffer = bytes;
        limit = bytes.length;
        drained = true;
    }

    /**
     * Moves to the next message, if there is one.
     *
     * @throws RefusedException if the stream begins like something other than UTF-8 text
     */
    public boolean next() throws IOException {
        if (base + at == 0 && has(2)) refuseOtherEncodings();
        if (!skipToMessage()) return false;
        offset = base + at;
        line = lineAtCursor;
        if (inArray || !takeLine()) follow();
        return true;
    }

    /** The array that holds the message. It is reused. */
    public byte[] array() {
        return buffer;
    }

    public int start() {
        return start;
    }

    public int length() {
        return length;
    }

    /** How many bytes of the stream precede the message. */
    public long offset() {
        return offset;
    }

    /** The line on which the message begins, from 1. */
    public long line() {
        return line;
    }

    private void refuseOtherEncodings() throws IOException {
        int magic = (buffer[0] & 0xff) << 8 | (buffer[1] & 0xff);
        boolean bigEndian32 = magic == 0 && has(4) && buffer[3] != 0;
        if (magic == 0xfffe || magic == 0xfeff || (buffer[0] == 0) != (buffer[1] == 0) || bigEndian32) {
            throw new RefusedException("the input is UTF-16 or UTF-32; save it as UTF-8");
        }
        if (magic == 0x1f8b || magic == 0x28b5)
            throw new RefusedException(
                    "the input is compressed; only a file whose name ends in .gz or .zst is unpacked");
    }

    private boolean skipToMessage() throws IOException {
        hang = 0;
        for (start = at; has(1); start = ++at) {
            byte c = buffer[at];
            if (c == '{') return true;
            if (c == '\n') {
                newLine();
            } else if (JsonScanner.isSpace(c)) {
                if (inIndent) indent++;
                else if (hang > 0) hang++;
            } else if (c == BOM_START && has(3) && buffer[at + 1] == (byte) 0xbb && buffer[at + 2] == (byte) 0xbf) {
                at += 2; // A byte order mark, which joined files also have in the middle.
            } else if (c == ',' && (inArray || !inIndent)) {
                inIndent = false;
            } else if (inArray ? c == ']' : c == '[' && opensArrayOfMessages()) {
                inArray = !inArray;
                inIndent = false;
                hang = inArray ? 1 : 0;
            } else {
                return true;
            }
        }
        return false;
    }

    /** Tells {@code [{"a":1}, ...} from a line such as {@code [1,2]} or {@code [INFO] ...}, which is one bad message. */
    private boolean opensArrayOfMessages() throws IOException {
        for (int ahead = 1; ahead < MAX_LOOK_AHEAD && has(ahead + 1); ahead++) {
            byte c = buffer[at + ahead];
            if (c == '\n' || !JsonScanner.isSpace(c)) return c == '\n' || c == '{' || c == ']';
        }
        return false;
    }

    /** The shortcut for JSON Lines. No JSON value has "}", a line end and "{" in a row, so {@link #follow} would agree. */
    private boolean takeLine() throws IOException {
        int feed = lineFeed();
        if (feed < 0 && limit - at < WINDOW_BYTES && has(limit - at + 1)) feed = lineFeed();
        if (feed < 0 || feed + 1 == limit || buffer[at] != '{' || buffer[feed + 1] != '{') return false;
        int end = buffer[feed - 1] == '\r' ? feed - 1 : feed;
        if (buffer[end - 1] != '}') return false;
        length = end - start;
        at = feed + 1;
        newLine();
        return true;
    }

    private int lineFeed() {
        return Words.lineFeed(buffer, at, Math.min(limit, at + WINDOW_BYTES));
    }

    private void follow() throws IOException {
        boundary.start(inArray, indent, hang);
        inIndent = false;
        // Both places are counted from the message's start, which moves when the buffer does.
        int lastLineEnd = 0;
        int fallback = NONE;
        long fallbackLine = 0;

        while (true) {
            if (fallback != NONE && (boundary.isBroken() || at - start >= Message.MAX_KEPT_BYTES)) break;
            if (at == limit && at - start > Message.MAX_KEPT_BYTES) dropOverflow();
            if (!has(1)) break;
            if (boundary.isInString()) at = StringDecoder.plainEnd(buffer, at, limit - 1);
            byte c = buffer[at];
            Verdict verdict = boundary.accept(c);
            if (verdict == Verdict.ENDS_BEFORE) {
                if (!fieldFollows()) break;
                boundary.reopen();
                continue;
            }
            if (verdict != Verdict.GO_ON && fallback == NONE) {
                boolean after = verdict == Verdict.FALLBACK_AFTER;
                // So far into a message there is no going back, and it ends here.
                if (at - start >= Message.MAX_KEPT_BYTES) {
                    if (after) at++;
                    break;
                }
                fallback = after ? at + 1 - start : lastLineEnd;
                fallbackLine = after ? lineAtCursor : lineAtCursor - 1;
            }
            if (c == '\n') {
                lastLineEnd = at - start;
                lineAtCursor++;
            }
            at++;
        }
        if (fallback != NONE && !isValid()) {
            at = start + fallback;
            lineAtCursor = fallbackLine;
        }
        length = Math.min(at - start, Message.MAX_KEPT_BYTES);
        if (at - start > length) overflow.write(offset, buffer, start + length, at - start - length);
        while (length < Message.MAX_KEPT_BYTES && JsonScanner.isSpace(buffer[start + length - 1])) length--;
    }

    /** Whether a name and a colon come next, so that the brackets closed too early and what came so far is only a part. */
    private boolean fieldFollows() throws IOException {
        if (at - start >= Message.MAX_KEPT_BYTES) return false;
        int quotes = 0;
        for (int ahead = 0; ahead < MAX_LOOK_AHEAD && has(ahead + 1); ahead++) {
            byte c = buffer[at + ahead];
            if (c == '\n' && !boundary.isIndented()) return false;
            if (c == '"' && quotes < 2) quotes++;
            else if (quotes != 1 && c != ',' && !JsonScanner.isSpace(c)) return quotes == 2 && c == ':';
        }
        return false;
    }

    private boolean isValid() {
        if (at - start >= Message.MAX_KEPT_BYTES) return false;
        var scanner = new JsonScanner();
        scanner.reset(buffer, start, at - start);
        try {
            do {
                scanner.skipValue();
                scanner.skip(',');
            } while (scanner.peek() != JsonScanner.END);
            return true;
        } catch (MalformedJsonException e) {
            return false;
        }
    }

    private void dropOverflow() throws IOException {
        int keptEnd = start + Message.MAX_KEPT_BYTES;
        overflow.write(offset, buffer, keptEnd, at - keptEnd);
        base += at - keptEnd;
        at = keptEnd;
        limit = keptEnd;
    }

    private void newLine() {
        lineAtCursor++;
        indent = 0;
        hang = 0;
        inIndent = true;
    }

    /** Whether {@code count} bytes follow the cursor, reading more if need be. What precedes {@code start} is dropped. */
    private boolean has(int count) throws IOException {
        while (limit - at < count && !drained) read();
        return limit - at >= count;
    }

    private void read() throws IOException {
        int held = limit - start;
        if (start > 0 || held == buffer.length) {
            int wanted = held < WINDOW_BYTES ? WINDOW_BYTES : Math.min(2 * held, Message.MAX_KEPT_BYTES + WINDOW_BYTES);
            byte[] target = wanted == buffer.length ? buffer : new byte[wanted];
            System.arraycopy(buffer, start, target, 0, held);
            buffer = target;
            base += start;
            at -= start;
            limit = held;
            start = 0;
        }
        int count = in.read(buffer, limit, buffer.length - limit);
        if (count < 0) drained = true;
        else limit += count;
    }
}
