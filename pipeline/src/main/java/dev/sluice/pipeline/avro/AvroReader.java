package dev.sluice.pipeline.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.pipeline.json.Tape;
import dev.sluice.pipeline.json.Utf8;
import dev.sluice.pipeline.json.Words;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;

/**
 * Checks one Avro value and puts it on a tape: a record or a map as an object, a union as its branch, an enum as its symbol.
 * It belongs to one thread at a time.
 */
public final class AvroReader {
    /** Over 1,000 digits, which no column holds; printing millions would take minutes. */
    private static final int MAX_DECIMAL_BYTES = 450;

    private final AvroInput in = new AvroInput();
    private final Tape tape = new Tape();

    /**
     * The tape, which is valid until the next call.
     *
     * @throws IllegalArgumentException unless the bytes are exactly one value of the plan's schema
     */
    public Tape read(AvroPlan plan, byte[] bytes, int start, int length) {
        in.reset(bytes, start, length);
        tape.reset(bytes, plan.names, plan.rowFields);
        try {
            if (plan.rowFields != null) record(plan.root, false);
            else value(plan.root);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + ", after byte " + (in.position() - start), e);
        }
        if (in.remaining() > 0)
            throw new IllegalArgumentException(
                    "the value ends after " + (length - in.remaining()) + " of " + length + " bytes");
        return tape;
    }

    private void value(Step declared) {
        // No union holds another.
        Step step = declared.action == Step.Action.UNION
                ? declared.parts[in.readIndex(declared.parts.length, "union branch")]
                : declared;
        switch (step.action) {
            case NULL -> tape.addNull();
            case BOOLEAN -> flag();
            case INT -> tape.addLong(in.readInt());
            case LONG -> tape.addLong(in.readLong());
            case FLOAT -> tape.addFloat(Float.intBitsToFloat(in.readFixedInt()));
            case DOUBLE -> tape.addDouble(Double.longBitsToDouble(in.readFixedLong()));
            case STRING -> string();
            case BYTES -> bytes(size(step));
            case ENUM -> tape.addName(step.firstName + in.readIndex(step.size, "enum symbol"));
            case INT_TIME -> tape.addTime(step.time, in.readInt());
            case LONG_TIME -> tape.addTime(step.time, in.readLong());
            case DECIMAL -> decimal(size(step), step.scale);
            case BIG_DECIMAL -> bigDecimal();
            case UUID -> uuid();
            case DURATION -> duration(step);
            case RECORD -> record(step, true);
            case ARRAY -> blocks(tape.beginArray(), step.parts[0], false);
            case MAP -> blocks(tape.beginObject(), step.parts[0], true);
            case UNION -> throw new IllegalArgumentException("a union holds a union");
        }
    }

    private int size(Step step) {
        return step.size == Step.ANY_SIZE ? in.readLength() : step.size;
    }

    private void record(Step step, boolean named) {
        int object = tape.beginObject();
        Step[] fields = step.parts;
        for (int i = 0; i < fields.length; i++) {
            if (named) tape.addName(step.firstName + i);
            Step field = fields[i];
            // The commonest types are worth sparing a call.
            if (field.action == Step.Action.STRING) string();
            else if (field.action == Step.Action.LONG) tape.addLong(in.readLong());
            else if (field.action == Step.Action.INT) tape.addLong(in.readInt());
            else value(field);
        }
        tape.end(object);
    }

    /** The tape's limit ends a block that claims endless values of no bytes. */
    private void blocks(int beginning, Step element, boolean keyed) {
        for (long count = in.readLong(); count != 0; count = in.readLong()) {
            if (count == Long.MIN_VALUE) throw new IllegalArgumentException("a block's count is out of range");
            int size = count < 0 ? in.readLength() : 0;
            int start = in.position();
            for (long left = count < 0 ? -count : count; left > 0; left--) {
                if (keyed) string();
                value(element);
            }
            if (count < 0 && in.position() - start != size)
                throw new IllegalArgumentException("a block is not of the size that it gives");
        }
        tape.end(beginning);
    }

    private void flag() {
        byte flag = in.bytes()[in.take(1)];
        if (flag != 0 && flag != 1) throw new IllegalArgumentException("a boolean is neither 0 nor 1");
        tape.addBoolean(flag == 1);
    }

    private void string() {
        int length = in.readLength();
        int start = in.take(length);
        if (!Utf8.isValid(in.bytes(), start, start + length))
            throw new IllegalArgumentException("a string is not UTF-8");
        tape.addString(start, length);
    }

    private void bytes(int length) {
        tape.addBytes(in.take(length), length);
    }

    private void decimal(int length, int scale) {
        addDecimal(in.take(length), length, scale);
    }

    private void bigDecimal() {
        int size = in.readLength();
        int end = in.position() + size;
        int length = in.readLength();
        int start = in.take(length);
        int scale = in.readInt();
        if (in.position() != end) throw new IllegalArgumentException("a big-decimal is not of the size that it gives");
        addDecimal(start, length, scale);
    }

    private void addDecimal(int start, int length, int scale) {
        if (length == 0 || length > MAX_DECIMAL_BYTES)
            throw new IllegalArgumentException("a decimal has " + length + " bytes");
        byte[] bytes = in.bytes();
        // A fixed may be far wider than its value, and begins with copies of the sign then.
        int first = start;
        int end = start + length;
        while (end - first > Long.BYTES && bytes[first] == bytes[first + 1] >> 7) first++;
        if (end - first > Long.BYTES) tape.addDecimal(new BigDecimal(new BigInteger(bytes, start, length), scale));
        else tape.addDecimal(Long.reverseBytes(Words.load(bytes, first)) >> (Long.SIZE - 8 * (end - first)), scale);
    }

    private void uuid() {
        var uuid = new UUID(Long.reverseBytes(in.readFixedLong()), Long.reverseBytes(in.readFixedLong()));
        tape.addText(uuid.toString().getBytes(UTF_8));
    }

    private void duration(Step step) {
        int object = tape.beginObject();
        for (int i = 0; i < AvroPlan.DURATION_FIELDS.size(); i++) {
            tape.addName(step.firstName + i);
            tape.addLong(Integer.toUnsignedLong(in.readFixedInt()));
        }
        tape.end(object);
    }
}
