package dev.sluice.pipeline.decode;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.column.Column;
import dev.sluice.pipeline.json.JsonCursor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out where in a message each column is: under its name, at a path that a rule gives, or in a Nested column's objects. */
final class RowLayout {
    private final Slots slots;
    private final NestedGroups nested;
    private final Map<String, ColumnRule> rules;
    private final DecodeContext context;

    RowLayout(Slots slots, NestedGroups nested, Map<String, ColumnRule> rules, DecodeContext context) {
        this.slots = slots;
        this.nested = nested;
        this.rules = rules;
        this.context = context;
    }

    ObjectDecoder build() {
        Map<Integer, String> paths = new LinkedHashMap<>();
        for (int slot = 0; slot < slots.names().size(); slot++) {
            if (takesAField(slot))
                paths.put(
                        slot,
                        requireNonNullElse(rule(slot).path(), slots.names().get(slot)));
        }
        return level("", paths, false);
    }

    /**
     * The decoder of the object at {@code prefix}. A path with dots is a field of that very name, or a way down.
     *
     * @param covered whether a column takes the whole object, so that none of its fields is left out
     */
    private ObjectDecoder level(String prefix, Map<Integer, String> paths, boolean covered) {
        Map<String, ValueDecoder> fields = new LinkedHashMap<>();
        Map<String, Map<Integer, String>> below = new LinkedHashMap<>();
        paths.forEach((slot, path) -> {
            String column = slots.names().get(slot);
            ValueDecoder value = new ColumnDecoders(rule(slot), context).of(slots.column(slot), column);
            fields.merge(path, new SlotDecoder(slots, slot, column, value), RowLayout::both);
            int dot = path.indexOf('.');
            if (dot > 0)
                below.computeIfAbsent(path.substring(0, dot), name -> new LinkedHashMap<>())
                        .put(slot, path.substring(dot + 1));
        });
        below.forEach((name, inner) -> fields.merge(
                name, new Branch(prefix + name, inner, covered || fields.containsKey(name)), RowLayout::both));
        return new ObjectDecoder(
                fields, name -> covered ? JsonCursor::skipValue : context.unknownField(prefix + name), context);
    }

    /** A field that leads down to columns. */
    private final class Branch implements ValueDecoder {
        private final String path;
        private final boolean covered;
        private final ObjectDecoder object;
        private final @Nullable ValueDecoder objects;
        private long readFor;

        Branch(String path, Map<Integer, String> inner, boolean covered) {
            this.path = path;
            this.covered = covered;
            object = level(path + ".", inner, covered);
            List<Integer> group = nested.groups().getOrDefault(path, List.of()).stream()
                    .filter(RowLayout.this::takesAField)
                    .toList();
            objects = group.isEmpty() ? null : nestedObjects(path, group);
        }

        @Override
        public void read(JsonCursor in) {
            // As with a column, this refusal is what makes the decoder look for an exact name.
            if (readFor == slots.object()) throw Slots.twoValues(path);
            readFor = slots.object();
            int next = in.peek();
            if (next == '{') object.read(in);
            else if (next == '[' && objects != null) objects.read(in);
            else if (next == 'n' || covered) in.skipValue();
            else
                throw new BadMessageException(
                        "the field " + path + " should be an object, but is " + in.excerpt(in.position()));
        }
    }

    /** Reads {@code "n": [{"a": 1, "b": 2}]} into the arrays {@code n.a} and {@code n.b}. */
    private ValueDecoder nestedObjects(String path, List<Integer> group) {
        List<String> names = group.stream()
                .map(slot -> slots.names().get(slot).substring(path.length() + 1))
                .toList();
        List<Column> elements =
                group.stream().map(slot -> nested.array(slot).elements()).toList();
        var element =
                new TupleDecoder(names, elements, path, i -> new ColumnDecoders(rule(group.get(i)), context), context);
        int[] members = group.stream().mapToInt(Integer::intValue).toArray();
        return in -> {
            for (int slot : members) slots.claim(slot);
            for (boolean more = in.beginArray(); more; more = in.nextElement()) {
                context.countElement();
                int start = in.position();
                try {
                    element.read(in);
                } catch (IllegalArgumentException e) {
                    throw SlotDecoder.refusal(path, in, start, e);
                }
            }
            for (int slot : members) nested.array(slot).endRow();
        };
    }

    /** Lets one field feed two columns. */
    private static ValueDecoder both(ValueDecoder first, ValueDecoder second) {
        return in -> {
            int start = in.position();
            first.read(in);
            in.rewind(start);
            second.read(in);
        };
    }

    private boolean takesAField(int slot) {
        return rule(slot).part() == null;
    }

    private ColumnRule rule(int slot) {
        return rules.getOrDefault(slots.names().get(slot), ColumnRule.DEFAULT);
    }
}
