package dev.sluice.client.column;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.column.JsonColumn.Field;
import dev.sluice.client.mapping.Names;
import dev.sluice.client.mapping.RecordShape;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a JSON column as records or plain objects, whose fields take the keys of their names. */
final class JsonRecords implements ValueReader {
    private record Reading(Column column, Type type) {}

    private final JsonColumn json;
    private final RecordShape shape;
    private final Map<Reading, ValueReader> readers = new ConcurrentHashMap<>();

    JsonRecords(JsonColumn json, Class<?> type) {
        this.json = json;
        shape = RecordShape.of(type);
    }

    @Override
    public Object read(int row) {
        return object(shape, "", json.fields(row));
    }

    /** Builds an object from paths that all start with {@code prefix}. */
    private Object object(RecordShape target, String prefix, List<Field> fields) {
        Map<String, List<Field>> byKey = new LinkedHashMap<>();
        for (Field field : fields) {
            int dot = field.path().indexOf('.', prefix.length());
            String key = field.path()
                    .substring(prefix.length(), dot < 0 ? field.path().length() : dot);
            byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(field);
        }
        List<String> keys = List.copyOf(byKey.keySet());
        var lookup = new Names(keys);
        @Nullable Object[] values = new Object[target.names().size()];
        for (int i = 0; i < values.length; i++) {
            String name = target.names().get(i);
            int found = lookup.indexOf(name);
            if (found >= 0)
                values[i] =
                        value(target.typeOf(i), prefix + keys.get(found), requireNonNull(byKey.get(keys.get(found))));
            else if (lookup.isAmbiguous(name))
                throw refusal(prefix + name, "several of the keys " + keys + " match it");
            else if (Conversions.rawClass(target.typeOf(i)).isPrimitive())
                throw refusal(prefix + name, "it is absent, which cannot be read as " + target.typeOf(i));
        }
        return target.create(values);
    }

    /** The value at {@code path}, from that path or from those below it. */
    private @Nullable Object value(Type type, String path, List<Field> fields) {
        // Paths are sorted, so this one comes before those below it.
        if (fields.getFirst().path().equals(path)) {
            if (fields.size() > 1) throw refusal(path, "it has both a value and paths below it");
            return leaf(fields.getFirst(), type);
        }
        Class<?> wanted = Conversions.rawClass(type);
        if (RecordShape.describes(wanted)) return object(RecordShape.of(wanted), path + ".", fields);
        if (!wanted.isAssignableFrom(LinkedHashMap.class))
            throw refusal(path, "an object cannot be read as " + wanted.getSimpleName());
        Type valueType = type instanceof ParameterizedType map ? map.getActualTypeArguments()[1] : Object.class;
        Map<String, @Nullable Object> below = new LinkedHashMap<>();
        for (Field field : fields) below.put(field.path().substring(path.length() + 1), leaf(field, valueType));
        return below;
    }

    private @Nullable Object leaf(Field field, Type type) {
        try {
            return readers.computeIfAbsent(
                            new Reading(field.column(), type), key -> ValueReader.of(key.column, key.type))
                    .read(field.index());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("path " + field.path() + ": " + e.getMessage(), e);
        }
    }

    private static IllegalArgumentException refusal(String path, String why) {
        return new IllegalArgumentException("path " + path + ": " + why);
    }
}
