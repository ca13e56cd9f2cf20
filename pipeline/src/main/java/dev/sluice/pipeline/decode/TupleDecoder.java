package dev.sluice.pipeline.decode;

import dev.sluice.client.column.Column;
import dev.sluice.pipeline.json.JsonCursor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a tuple from an object, by its elements' names, or from an array, by their order. */
final class TupleDecoder implements ValueDecoder {
    private final Slots slots;
    private final List<ValueDecoder> elements = new ArrayList<>();
    private final @Nullable ObjectDecoder byName;

    /** {@code names} is empty for a tuple that has none. */
    TupleDecoder(
            List<String> names,
            List<Column> columns,
            String path,
            IntFunction<ColumnDecoders> decoders,
            DecodeContext context) {
        List<String> labels = names.isEmpty()
                ? IntStream.rangeClosed(1, columns.size())
                        .mapToObj(Integer::toString)
                        .toList()
                : names;
        slots = Slots.ofElements(labels, columns);
        Map<String, ValueDecoder> fields = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            String elementPath = path + "." + labels.get(i);
            elements.add(
                    new SlotDecoder(slots, i, elementPath, decoders.apply(i).of(columns.get(i), elementPath)));
            fields.put(labels.get(i), elements.getLast());
        }
        byName = names.isEmpty()
                ? null
                : new ObjectDecoder(fields, name -> context.unknownField(path + "." + name), context);
    }

    @Override
    public void read(JsonCursor in) {
        slots.begin();
        if (in.peek() == '{' && byName != null) byName.read(in);
        else if (in.peek() == '[') readInOrder(in);
        else
            throw new IllegalArgumentException(byName == null ? "expected an array" : "expected an object or an array");
        slots.end();
    }

    private void readInOrder(JsonCursor in) {
        int count = 0;
        boolean more = in.beginArray();
        for (; more && count < elements.size(); more = in.nextElement())
            elements.get(count++).read(in);
        if (more || count < elements.size())
            throw new IllegalArgumentException("expected " + elements.size() + " elements");
    }
}
