package dev.sluice.pipeline.decode;

import dev.sluice.client.column.JsonNumbers;
import dev.sluice.pipeline.json.JsonScanner;
import dev.sluice.pipeline.json.NumberText;
import dev.sluice.pipeline.json.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a value for which the table has no type, as the Java value to which a Dynamic gives one that holds it exactly. */
final class UntypedValues {
    /** The value is held as objects before its column takes it, and those are many times larger. */
    private static final int MAX_PARTS = 1_000_000;

    private final DecodeContext context;
    private int parts;

    UntypedValues(DecodeContext context) {
        this.context = context;
    }

    @Nullable
    Object read(JsonScanner in) {
        parts = 0;
        context.countElement();
        return value(in);
    }

    private @Nullable Object value(JsonScanner in) {
        if (++parts > MAX_PARTS) throw new IllegalArgumentException("the value has over " + MAX_PARTS + " parts");
        int next = in.peek();
        if (next == '{') return object(in);
        if (next != '[') return scalar(in.value());
        List<@Nullable Object> elements = new ArrayList<>();
        for (boolean more = in.beginArray(); more; more = in.nextElement()) elements.add(value(in));
        return elements;
    }

    private Map<String, @Nullable Object> object(JsonScanner in) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (boolean more = in.beginObject(); more; more = in.nextMember()) {
            String key = in.key().toString();
            if (members.containsKey(key)) throw new IllegalArgumentException("an object has a key twice");
            members.put(key, value(in));
        }
        return members;
    }

    private static @Nullable Object scalar(Scalar value) {
        return switch (value.kind()) {
            case NULL -> null;
            case TRUE -> true;
            case FALSE -> false;
            case NUMBER -> number(value);
            case STRING, COMPOUND -> value.toString();
        };
    }

    private static Number number(Scalar value) {
        NumberText number = value.number();
        String text = value.toString();
        boolean special = number == null && (text.equals("NaN") || text.endsWith("Infinity"));
        if (special) return Double.valueOf(text);
        if (number == null) throw new IllegalArgumentException("no type holds this number");
        return JsonNumbers.parse(text);
    }
}
