package dev.sluice.pipeline.decode;

import dev.sluice.client.column.Names;
import dev.sluice.pipeline.json.JsonScanner;
import dev.sluice.pipeline.json.Scalar;
import dev.sluice.pipeline.json.Spelling;
import dev.sluice.pipeline.json.TextIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hands each field of an object to its decoder. It learns the order of the fields, so that most need no look-up. */
final class ObjectDecoder {
    /** Past this many different keys, the rest are looked up each time they come. */
    private static final int MAX_REMEMBERED = 4096;

    private static final class Field {
        final String name;
        final ValueDecoder decoder;
        /** The name that this field matches only by ignoring case and underscores, if so. */
        final @Nullable String standsFor;

        /** What leads up to its value: after the opening brace, and after another field's value. */
        @Nullable
        Spelling asFirst;

        @Nullable
        Spelling asLater;

        @Nullable
        Field next;

        Field(String name, ValueDecoder decoder, @Nullable String standsFor) {
            this.name = name;
            this.decoder = decoder;
            this.standsFor = standsFor;
        }
    }

    private final String prefix;
    private final List<String> names;
    private final List<ValueDecoder> decoders;
    private final Names lookup;
    private final DecodeContext context;
    private final TextIndex seen = new TextIndex();
    private final List<Field> fields = new ArrayList<>();
    private @Nullable Field first;

    ObjectDecoder(String prefix, Map<String, ValueDecoder> decoders, DecodeContext context) {
        this.prefix = prefix;
        this.context = context;
        this.decoders = List.copyOf(decoders.values());
        names = List.copyOf(decoders.keySet());
        lookup = new Names(names);
    }

    void read(JsonScanner in) {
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
            first = field;
        }
        do {
            field.decoder.read(in);
            field = after(field, in);
        } while (field != null);
    }

    private @Nullable Field after(Field previous, JsonScanner in) {
        Field expected = previous.next;
        if (expected != null && expected.asLater != null && in.skipLead(expected.asLater)) return expected;
        int start = in.position();
        if (!in.nextMember()) return null;
        Field field = find(in);
        if (field.asLater == null) field.asLater = in.spelling(start);
        previous.next = field;
        return field;
    }

    private void readPreferringExactNames(JsonScanner in) {
        int start = in.position();
        Set<String> present = new HashSet<>();
        for (boolean more = in.beginObject(); more; more = in.nextMember()) {
            present.add(find(in).name);
            in.skipValue();
        }
        in.rewind(start);
        for (boolean more = in.beginObject(); more; more = in.nextMember()) {
            Field field = find(in);
            boolean displaced = field.standsFor != null && present.contains(field.standsFor);
            (displaced ? context.unknownField(prefix + field.name) : field.decoder).read(in);
        }
    }

    private Field find(JsonScanner in) {
        Scalar key = in.key();
        int known = seen.get(key);
        if (known != TextIndex.ABSENT) return fields.get(known);
        Field field = match(key.toString());
        if (fields.size() < MAX_REMEMBERED && seen.put(key, fields.size())) fields.add(field);
        return field;
    }

    private Field match(String name) {
        int index = lookup.indexOf(name);
        if (index < 0) return new Field(name, context.unknownField(prefix + name), null);
        boolean loose = !names.get(index).equals(name);
        if (loose) context.noteLooseName();
        return new Field(name, decoders.get(index), loose ? names.get(index) : null);
    }
}
