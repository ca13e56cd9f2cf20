package dev.sluice.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sluice.pipeline.json.Scalar.Kind;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Tape}. */
final class TapeCursor implements JsonCursor {
    /** What {@link #peek} gives for each type of token. */
    private static final int[] INITIALS = {'n', 't', 'f', '0', '0', TIME, '"', '"', '"', '"', '"', '0', '{', '[', END};

    private static final TimeCount[] TIME_COUNTS = TimeCount.values();
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);
    /** Names are not in the message, so its text can be far longer than it. */
    private static final int MAX_TEXT_LENGTH = 32 << 20;

    private final Tape tape;
    private final Scalar scalar = new Scalar();
    private int at;

    TapeCursor(Tape tape) {
        this.tape = tape;
    }

    private int type() {
        return tape.tags[at] & 0xff;
    }

    @Override
    public int peek() {
        return at < tape.size ? INITIALS[type()] : END;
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
        return 0;
    }

    @Override
    public void rewind(int position, int earlierDepth) {
        at = position;
    }

    @Override
    public boolean beginObject() {
        return beginArray();
    }

    @Override
    public boolean nextMember() {
        return nextElement();
    }

    @Override
    public boolean beginArray() {
        at++;
        return nextElement();
    }

    @Override
    public boolean nextElement() {
        if (tape.tags[at] != Tape.CLOSE) return true;
        at++;
        return false;
    }

    @Override
    public Scalar key() {
        return value();
    }

    @Override
    public boolean skipLead(Spelling lead) {
        if (tape.tags[at] != Tape.NAME || !tape.names[(int) tape.values[at]].lead.isSameAs(lead)) return false;
        at++;
        return true;
    }

    @Override
    public @Nullable Spelling spelling(int start) {
        return tape.tags[start] == Tape.NAME ? tape.names[(int) tape.values[start]].lead : null;
    }

    @Override
    public @Nullable Scalar plainValue() {
        int tag = tape.tags[at];
        long value = tape.values[at];
        switch (tag & 0xff) {
            case Tape.NUMBER -> scalar.setDecimal(value, tag >> 8);
            case Tape.STRING -> setPart(Kind.STRING, value);
            case Tape.TIME -> scalar.setTime(TIME_COUNTS[tag >> 8], value);
            case Tape.FLOAT -> scalar.setFloat(value, tag >> 8 == Float.BYTES);
            case Tape.NULL, Tape.OBJECT, Tape.ARRAY -> {
                return null;
            }
            default -> setOther(tag, value);
        }
        at++;
        return scalar;
    }

    private void setOther(int type, long value) {
        switch (type) {
            case Tape.TRUE -> setWhole(Kind.TRUE, TRUE);
            case Tape.FALSE -> setWhole(Kind.FALSE, FALSE);
            case Tape.BYTES -> setPart(Kind.BYTES, value);
            case Tape.NAME -> setWhole(Kind.STRING, tape.names[(int) value].text);
            case Tape.STRING_APART -> setWhole(Kind.STRING, tape.apart.get((int) value));
            case Tape.BYTES_APART -> setWhole(Kind.BYTES, tape.apart.get((int) value));
            case Tape.NUMBER_APART -> setWhole(Kind.NUMBER, tape.apart.get((int) value));
            default -> throw new IllegalStateException("no value comes next");
        }
    }

    private void setPart(Kind kind, long place) {
        int start = (int) (place >>> 32);
        scalar.set(kind, tape.message, start, start + (int) place);
    }

    private void setWhole(Kind kind, byte[] text) {
        scalar.set(kind, text, 0, text.length);
    }

    @Override
    public Scalar value() {
        if (plainValue() != null) return scalar;
        if (type() == Tape.NULL) {
            at++;
            setWhole(Kind.NULL, NULL);
            return scalar;
        }
        var text = new StringBuilder();
        spell(text, false);
        if (text.length() > MAX_TEXT_LENGTH) throw new IllegalArgumentException("takes over 32 MiB as JSON text");
        setWhole(Kind.COMPOUND, text.toString().getBytes(UTF_8));
        return scalar;
    }

    @Override
    public void skipValue() {
        at = type() == Tape.OBJECT || type() == Tape.ARRAY ? (int) tape.values[at] : at + 1;
    }

    @Override
    public String excerpt(int start) {
        at = start;
        var text = new StringBuilder();
        spell(text, true);
        int max = JsonScanner.EXCERPT_LENGTH;
        return text.length() > max ? text.substring(0, max) + "..." : text.toString();
    }

    /** Writes the next value as JSON, and stops soon after it is too long. An excerpt shows bytes in hex. */
    private void spell(StringBuilder text, boolean excerpt) {
        boolean object = type() == Tape.OBJECT;
        if (!object && type() != Tape.ARRAY) {
            spellPlain(value(), text, excerpt);
            return;
        }
        text.append(object ? '{' : '[');
        int parts = 0;
        for (boolean more = beginArray(); more; more = nextElement()) {
            if (parts > 0) text.append(object && parts % 2 == 1 ? ':' : ',');
            spell(text, excerpt);
            if (text.length() > (excerpt ? JsonScanner.EXCERPT_LENGTH : MAX_TEXT_LENGTH)) return;
            parts++;
        }
        text.append(object ? '}' : ']');
    }

    private static void spellPlain(Scalar value, StringBuilder text, boolean excerpt) {
        if (excerpt && value.is(Kind.BYTES)) {
            int shown = Math.min(value.length(), JsonScanner.EXCERPT_LENGTH);
            HexFormat.of().formatHex(text.append("0x"), value.bytes(), value.start(), value.start() + shown);
        } else if (value.is(Kind.STRING) || value.is(Kind.BYTES) || value.is(Kind.TIME)) {
            JsonStringEncoder.getInstance().quoteAsString(value.text(), text.append('"'));
            text.append('"');
        } else {
            text.append(value);
        }
    }
}
