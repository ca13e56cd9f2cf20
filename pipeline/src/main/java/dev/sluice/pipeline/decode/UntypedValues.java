package dev.sluice.pipeline.decode;

import dev.sluice.client.mapping.JsonNumbers;
import dev.sluice.pipeline.json.JsonCursor;
import dev.sluice.pipeline.json.NumberText;
import dev.sluice.pipeline.json.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a value for which the table has no type, as the Java value to which a Dynamic gives one that holds it exactly. */
final class UntypedValues {
    /** The value is held as objects, and then each member with its whole path, which can take far more than its text. */
    private static final long MAX_BYTES = 64 << 20;

    private static final int BYTES_PER_PART = 64;

    private final DecodeContext context;
    private long bytes;

    UntypedValues(DecodeContext context) {
        this.context = context;
    }

    @Nullable
    Object read(JsonCursor in) {
        bytes = 0;
        return value(in, 0);
    }

    private @Nullable Object value(JsonCursor in, int pathLength) {
        context.countElement();
        bytes += BYTES_PER_PART + 2L * pathLength;
        if (bytes > MAX_BYTES) throw new IllegalArgumentException("the value takes over 64 MiB in memory");
        int next = in.peek();
        if (next == '{') return object(in, pathLength);
        if (next != '[') return scalar(in.value());
        List<@Nullable Object> elements = new ArrayList<>();
        for (boolean more = in.beginArray(); more; more = in.nextElement()) elements.add(value(in, 0));
        return elements;
    }

    private Map<String, @Nullable Object> object(JsonCursor in, int pathLength) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (boolean more = in.beginObject(); more; more = in.nextMember()) {
            String key = in.key().toString();
            if (members.containsKey(key)) throw new IllegalArgumentException("an object has a key twice");
            members.put(key, value(in, pathLength + key.length() + 1));
        }
        return members;
    }

    private static @Nullable Object scalar(Scalar value) {
        return switch (value.kind()) {
            case NULL -> null;
            case TRUE -> true;
            case FALSE -> false;
            case NUMBER -> number(value);
            case STRING, COMPOUND, BYTES, TIME -> value.text();
        };
    }

    private static Number number(Scalar value) {
        if (value.isBinaryFloat()) return value.binaryFloat();
        NumberText number = value.number();
        String text = value.toString();
        boolean special = number == null && (text.equals("NaN") || text.endsWith("Infinity"));
        if (special) return Double.valueOf(text);
        if (number == null) throw new IllegalArgumentException("no type holds this number");
        return JsonNumbers.parse(text);
    }
}
