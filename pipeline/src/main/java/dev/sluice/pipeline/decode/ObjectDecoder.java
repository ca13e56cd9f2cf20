package dev.sluice.pipeline.decode;

import dev.sluice.client.mapping.Names;
import dev.sluice.pipeline.json.JsonCursor;
import dev.sluice.pipeline.json.Scalar;
import dev.sluice.pipeline.json.Spelling;
import dev.sluice.pipeline.json.TextIndex;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands each field of an object to its decoder. It learns the order of the fields, so that most need no look-up. */
final class ObjectDecoder {
    /** Past this many different keys, the rest are looked up each time they come. */
    private static final int MAX_REMEMBERED = 4096;

    private static final int MAX_LAYOUTS = 64;

    private static final class Field {
        final ValueDecoder decoder;
        /** Which of the names it matches, or -1. */
        final int index;
        /** What reads it if it matches only by ignoring case and underscores, and another field matches exactly. */
        final @Nullable ValueDecoder displaced;

        /** Only such fields are linked to, or a message of a million names would leave a chain of them behind. */
        boolean remembered;

        /** What leads up to its value: after the opening brace, and after another field's value. */
        @Nullable
        Spelling asFirst;

        @Nullable
        Spelling asLater;

        @Nullable
        Field next;

        Field(ValueDecoder decoder, int index, @Nullable ValueDecoder displaced) {
            this.decoder = decoder;
            this.index = index;
            this.displaced = displaced;
        }
    }

    private final Function<String, ValueDecoder> unknown;
    private final List<String> names;
    private final List<ValueDecoder> decoders;
    private final Names lookup;
    private final DecodeContext context;
    private final TextIndex seen = new TextIndex();
    private final List<Field> fields = new ArrayList<>();
    private final BitSet exactlyNamed = new BitSet();
    private final IdentityHashMap<List<String>, ValueDecoder[]> layouts = new IdentityHashMap<>();
    private @Nullable Field first;
    private @Nullable List<String> lastKeys;
    private ValueDecoder[] lastLayout = {};

    /** {@code unknown} gives the decoder of a field that matches none of the names. */
    ObjectDecoder(Map<String, ValueDecoder> decoders, Function<String, ValueDecoder> unknown, DecodeContext context) {
        this.unknown = unknown;
        this.context = context;
        this.decoders = List.copyOf(decoders.values());
        names = List.copyOf(decoders.keySet());
        lookup = new Names(names);
    }

    void read(JsonCursor in) {
        if (context.checksForExactNames()) {
            readPreferringExactNames(in);
            return;
        }
        if (!in.beginObject()) return;
        Field field = first;
        if (field == null || field.asFirst == null || !in.skipLead(field.asFirst)) {
            int start = in.position();
            field = find(in);
            if (field.asFirst == null) field.asFirst = in.spelling(start);
            if (field.remembered) first = field;
        }
        do {
            field.decoder.read(in);
            field = after(field, in);
        } while (field != null);
    }

    /** Reads an object that has only values, since a schema gives their keys. Pass the same list for the same schema. */
    @SuppressWarnings("ReferenceEquality")
    void readValues(JsonCursor in, List<String> keys) {
        if (keys != lastKeys) {
            if (layouts.size() > MAX_LAYOUTS) layouts.clear();
            lastLayout = layouts.computeIfAbsent(keys, this::layout);
            lastKeys = keys;
        }
        if (!in.beginObject()) return;
        for (ValueDecoder decoder : lastLayout) decoder.read(in);
        in.nextMember();
    }

    private ValueDecoder[] layout(List<String> keys) {
        List<Field> matched = keys.stream().map(this::match).toList();
        exactlyNamed.clear();
        matched.forEach(this::noteIfExact);
        return matched.stream().map(this::preferringExact).toArray(ValueDecoder[]::new);
    }

    private void noteIfExact(Field field) {
        if (field.index >= 0 && field.displaced == null) exactlyNamed.set(field.index);
    }

    private ValueDecoder preferringExact(Field field) {
        return field.displaced != null && exactlyNamed.get(field.index) ? field.displaced : field.decoder;
    }

    private @Nullable Field after(Field previous, JsonCursor in) {
        Field expected = previous.next;
        if (expected != null && expected.asLater != null && in.skipLead(expected.asLater)) return expected;
        int start = in.position();
        if (!in.nextMember()) return null;
        Field field = find(in);
        if (field.asLater == null) field.asLater = in.spelling(start);
        if (field.remembered) previous.next = field;
        return field;
    }

    private void readPreferringExactNames(JsonCursor in) {
        int start = in.position();
        exactlyNamed.clear();
        for (boolean more = in.beginObject(); more; more = in.nextMember()) {
            noteIfExact(find(in));
            in.skipValue();
        }
        in.rewind(start);
        for (boolean more = in.beginObject(); more; more = in.nextMember())
            preferringExact(find(in)).read(in);
    }

    private Field find(JsonCursor in) {
        Scalar key = in.key();
        int known = seen.get(key);
        if (known != TextIndex.ABSENT) return fields.get(known);
        Field field = match(key.toString());
        field.remembered = fields.size() < MAX_REMEMBERED && seen.put(key, fields.size());
        if (field.remembered) fields.add(field);
        return field;
    }

    private Field match(String name) {
        int index = lookup.indexOf(name);
        if (index < 0) return new Field(unknown.apply(name), index, null);
        boolean loose = !names.get(index).equals(name);
        if (loose) context.noteLooseName();
        return new Field(decoders.get(index), index, loose ? unknown.apply(name) : null);
    }
}
