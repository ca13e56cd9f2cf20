package dev.sluice.client.mapping;

import dev.sluice.client.ProtocolException;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.TypedValue;
import dev.sluice.client.column.ValueReader;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a record or a plain class, and the means to take one apart and put one together. A plain class has its
 * own and its inherited fields, except the static and the transient.
 */
public final class RecordShape {
    private static final ClassValue<RecordShape> SHAPES = new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
            return new RecordShape(type);
        }
    };

    /** For each field, the index and the name of its column among {@code columnNames}. */
    private record Layout(List<String> columnNames, List<Integer> indexes, List<String> cellNames) {}

    private final Class<?> type;
    private final List<Field> fields;
    private final List<String> names;
    // Each is composed when first needed, since a class that is only inserted needs no constructor.
    private volatile @Nullable MethodHandle builder;
    private volatile @Nullable MethodHandle appender;
    private volatile @Nullable MethodHandle splitter;
    private volatile @Nullable MethodHandle joiner;
    /** Matching names costs more than reading a small result, and a class is mostly read from the same columns. */
    private volatile @Nullable Layout lastLayout;

    private RecordShape(Class<?> type) {
        if (!describes(type)) throw new IllegalArgumentException(type.getName() + " is not a record or a plain class");
        this.type = type;
        fields = type.isRecord() ? composed(() -> componentsOf(type)) : fieldsOf(type);
        if (fields.isEmpty() && !type.isRecord()) throw new IllegalArgumentException(type.getName() + " has no fields");
        names = fields.stream().map(Field::getName).toList();
    }

    /** The shape of a class that {@link #describes} accepts. */
    public static RecordShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    /** Whether objects of this class are mapped field by field. Others, the JDK's among them, are single values. */
    public static boolean describes(Class<?> type) {
        if (type.isRecord()) return type != TypedValue.class;
        // Primitives, arrays and interfaces count as abstract too.
        if (Modifier.isAbstract(type.getModifiers()) || isFromJdk(type)) return false;
        return Stream.of(Enum.class, Number.class, CharSequence.class, Iterable.class, Map.class)
                .noneMatch(value -> value.isAssignableFrom(type));
    }

    private static boolean isFromJdk(Class<?> type) {
        return type.getName().startsWith("java.");
    }

    private static List<Field> componentsOf(Class<?> type) throws NoSuchFieldException {
        List<Field> fields = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents())
            fields.add(type.getDeclaredField(component.getName()));
        return fields;
    }

    private static List<Field> fieldsOf(Class<?> type) {
        if (isFromJdk(type)) return List.of();
        Stream<Field> own = Stream.of(type.getDeclaredFields())
                .filter(field ->
                        !field.isSynthetic() && (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0);
        return Stream.concat(fieldsOf(type.getSuperclass()).stream(), own).toList();
    }

    /** The fields' names, in their order. */
    public List<String> names() {
        return names;
    }

    /** The declared type of a field. */
    public Type typeOf(int field) {
        return fields.get(field).getGenericType();
    }

    /** The object whose fields have these values, in their order. */
    public Object create(@Nullable Object[] values) {
        if (joiner == null) joiner = composed(() -> ShapeHandles.joiner(type, fields));
        try {
            return (Object) joiner.invokeExact(values);
        } catch (Throwable e) {
            throw failure("cannot build a ", e);
        }
    }

    /** Whether any field has a column of this name. */
    public boolean takes(String column) {
        return names.stream().map(Names::fold).anyMatch(Names.fold(column)::equals);
    }

    /** For each field, the index of its column in {@code columns}. Each must have a column of its own. */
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

    /** The fields' values, in their order. */
    public @Nullable Object[] values(Object record) {
        if (splitter == null) splitter = composed(() -> ShapeHandles.splitter(fields));
        try {
            return (Object[]) splitter.invokeExact(record);
        } catch (Throwable e) {
            throw failure("cannot read a ", e);
        }
    }

    /** The fields' values in the order of {@code elements}, or in their own if that is empty. */
    public List<@Nullable Object> values(Object record, List<String> elements) {
        @Nullable Object[] values = values(record);
        if (elements.size() != values.length || elements.equals(names)) return Arrays.<@Nullable Object>asList(values);
        @Nullable Object[] ordered = new Object[values.length];
        int[] indexes = match(elements);
        for (int i = 0; i < values.length; i++) ordered[indexes[i]] = values[i];
        return Arrays.<@Nullable Object>asList(ordered);
    }

    /** A writer of such objects into a block whose columns are those of the fields, in their order. */
    public RowWriter writer(Block block) {
        if (block.columns().size() != fields.size())
            throw new IllegalArgumentException(
                    "the fields " + names + " of " + type.getSimpleName() + " do not fit the columns " + block.names());
        if (appender == null) appender = composed(() -> ShapeHandles.appender(fields));
        return RowWriter.shaped(block, type, appender);
    }

    /** Builds the object of each row. Columns match by name, or by position if there are no names. */
    public ValueReader reader(List<String> columnNames, List<Column> columns) {
        if (columnNames.isEmpty() && columns.size() != names.size()) {
            throw new IllegalArgumentException(columns.size() + " values do not fit " + type.getSimpleName());
        }
        Layout layout = layoutOf(columnNames);
        List<Column> ordered = new ArrayList<>(names.size());
        for (int index : layout.indexes) ordered.add(columns.get(index));
        var cells = new Cells(layout.cellNames, ordered);
        if (builder == null) builder = composed(() -> ShapeHandles.builder(type, fields));
        MethodHandle build = builder;
        return row -> {
            try {
                return (Object) build.invokeExact(cells, row);
            } catch (Throwable e) {
                throw failure("cannot build a ", e);
            }
        };
    }

    private Layout layoutOf(List<String> columnNames) {
        Layout layout = lastLayout;
        if (layout != null && layout.columnNames.equals(columnNames)) return layout;
        List<String> available = columnNames.isEmpty() ? names : columnNames;
        IntStream found = columnNames.isEmpty() ? IntStream.range(0, names.size()) : IntStream.of(match(columnNames));
        List<Integer> indexes = found.boxed().toList();
        layout = new Layout(
                List.copyOf(columnNames),
                indexes,
                indexes.stream().map(available::get).toList());
        lastLayout = layout;
        return layout;
    }

    private IllegalArgumentException failure(String what, Throwable cause) {
        if (cause instanceof Error error) throw error;
        if (cause instanceof ProtocolException unreadable) throw unreadable;
        String why = cause instanceof IllegalArgumentException ? cause.getMessage() : cause.toString();
        return new IllegalArgumentException(what + type.getSimpleName() + ": " + why, cause);
    }

    private interface Reflection<T> {
        T get() throws ReflectiveOperationException;
    }

    private <T> T composed(Reflection<T> reflection) {
        try {
            return reflection.get();
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw new IllegalArgumentException("cannot map " + type.getSimpleName() + ": " + e.getMessage(), e);
        }
    }
}
