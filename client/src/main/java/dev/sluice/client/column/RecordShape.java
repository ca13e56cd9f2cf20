package dev.sluice.client.column;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The components of a record class, and the means to take one apart and put one together. */
public final class RecordShape {
    private static final ClassValue<RecordShape> SHAPES = new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
            return new RecordShape(type);
        }
    };

    private final Class<?> type;
    private final List<RecordComponent> components;
    private final List<String> names;
    private final List<Method> accessors;
    private final Constructor<?> constructor;

    private RecordShape(Class<?> type) {
        if (!type.isRecord()) throw new IllegalArgumentException(type.getName() + " is not a record");
        this.type = type;
        components = List.of(type.getRecordComponents());
        names = components.stream().map(RecordComponent::getName).toList();
        accessors = components.stream().map(RecordComponent::getAccessor).toList();
        accessors.forEach(accessor -> accessor.setAccessible(true));
        try {
            constructor = type.getDeclaredConstructor(
                    components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
        constructor.setAccessible(true);
    }

    public static RecordShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    public List<String> names() {
        return names;
    }

    /** For each component, the index of its column in {@code columns}. Each must have a column of its own. */
    public int[] match(List<String> columns) {
        var lookup = new Names(columns);
        int[] indexes = new int[names.size()];
        var taken = new BitSet();
        for (int i = 0; i < indexes.length; i++) {
            indexes[i] = lookup.indexOf(names.get(i));
            if (indexes[i] < 0 || taken.get(indexes[i])) {
                throw new IllegalArgumentException(
                        type.getSimpleName() + "." + names.get(i) + " has no column of its own among " + columns);
            }
            taken.set(indexes[i]);
        }
        return indexes;
    }

    /** The components' values, in their order. */
    public @Nullable Object[] values(Object record) {
        @Nullable Object[] values = new Object[accessors.size()];
        try {
            for (int i = 0; i < values.length; i++) values[i] = accessors.get(i).invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("cannot read a " + type.getSimpleName(), e);
        }
        return values;
    }

    /** The components' values in the order of {@code elements}, or in their own if that is empty. */
    List<@Nullable Object> values(Object record, List<String> elements) {
        @Nullable Object[] values = values(record);
        if (elements.size() != values.length) return Arrays.<@Nullable Object>asList(values);
        @Nullable Object[] ordered = new Object[values.length];
        int[] indexes = match(elements);
        for (int i = 0; i < values.length; i++) ordered[indexes[i]] = values[i];
        return Arrays.<@Nullable Object>asList(ordered);
    }

    /** A function that builds the record of a row. Columns match by name, or by position if there are no names. */
    IntFunction<Object> reader(List<String> columnNames, List<Column> columns) {
        if (columnNames.isEmpty() && columns.size() != names.size()) {
            throw new IllegalArgumentException(columns.size() + " values do not fit " + type.getSimpleName());
        }
        int[] indexes = columnNames.isEmpty() ? IntStream.range(0, names.size()).toArray() : match(columnNames);
        List<ValueReader> readers = IntStream.range(0, indexes.length)
                .mapToObj(i -> ValueReader.of(
                        columns.get(indexes[i]), components.get(i).getGenericType()))
                .toList();
        return row -> {
            @Nullable Object[] values = new Object[readers.size()];
            for (int i = 0; i < values.length; i++) values[i] = readers.get(i).read(row);
            try {
                return constructor.newInstance(values);
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("cannot build a " + type.getSimpleName() + ": " + e.getCause(), e);
            }
        };
    }
}
