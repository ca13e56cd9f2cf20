package dev.sluice.pipeline.json;

import org.jspecify.annotations.Nullable;

/** Walks objects, arrays and plain values as its caller directs, whether they came as JSON text or in a binary form. */
public sealed interface JsonCursor permits JsonScanner, TapeCursor {
    /** What {@link #peek} gives after the last value. */
    int END = -1;

    /** What {@link #peek} gives for a date or a time that came as one, and not as text. */
    int TIME = -2;

    /** The byte with which the next value begins in JSON, or any digit for a number, or {@link #END} or {@link #TIME}. */
    int peek();

    int position();

    /** Goes back to an earlier position at the same depth. */
    void rewind(int position);

    /** What {@link #rewind(int, int)} needs to come back here from within a value. */
    int depth();

    /** Goes back to an earlier position, from any depth. */
    void rewind(int position, int earlierDepth);

    /** Enters the object that comes next, and says whether it has a member. */
    boolean beginObject();

    /** After a member, says whether another follows; if not, leaves the object. */
    boolean nextMember();

    /** Enters the array that comes next, and says whether it has an element. */
    boolean beginArray();

    /** After an element, says whether another follows; if not, leaves the array. */
    boolean nextElement();

    /** Reads a member's name, up to its value. */
    Scalar key();

    /** Skips to a member's value, if all from here up to it is spelled as {@code lead} is. */
    boolean skipLead(Spelling lead);

    /** How all from {@code start} up to the next value was spelled; null if that is not worth keeping. */
    @Nullable
    Spelling spelling(int start);

    /** Reads the next value if that is quick, and never a null, an object or an array. Otherwise it gives null and stays put. */
    @Nullable
    Scalar plainValue();

    /** Reads any value. An object or an array comes as its JSON text, without white space between its parts. */
    Scalar value();

    void skipValue();

    /** The beginning of the value at {@code start}, for an error message. The cursor is then at no particular place. */
    String excerpt(int start);
}
