package dev.sluice.pipeline.decode;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.JsonColumn;
import dev.sluice.pipeline.json.JsonCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Reads an object into a JSON column: a typed path as any column of its type, and the others as they come. */
final class JsonColumnDecoder implements ValueDecoder {
    private final JsonColumn column;
    private final Slots slots;
    private final List<ValueDecoder> typed = new ArrayList<>();
    private final UntypedValues untyped;

    /** {@code decoders} gives the decoder of a typed path, from its column and its name. */
    JsonColumnDecoder(
            JsonColumn column, BiFunction<Column, String, ValueDecoder> decoders, String path, DecodeContext context) {
        this.column = column;
        untyped = new UntypedValues(context);
        List<String> names = column.typedPaths();
        slots = Slots.ofElements(names, column.typedColumns());
        for (int i = 0; i < names.size(); i++) {
            ValueDecoder value = decoders.apply(slots.column(i), names.get(i));
            typed.add(new SlotDecoder(slots, i, path + "." + names.get(i), value));
        }
    }

    @Override
    public void read(JsonCursor in) {
        if (in.peek() != '{') throw new IllegalArgumentException("expected an object");
        slots.begin();
        members(in, "");
        column.endRow();
    }

    private void members(JsonCursor in, String prefix) {
        for (boolean more = in.beginObject(); more; more = in.nextMember()) {
            String path = prefix + in.key();
            int index = column.typedIndex(path);
            if (index >= 0) typed.get(index).read(in);
            else if (in.peek() == '{' && path.length() < JsonColumn.MAX_PATH_LENGTH) members(in, path + ".");
            else column.put(path, untyped.read(in));
        }
    }
}
