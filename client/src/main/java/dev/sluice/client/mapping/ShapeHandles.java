package dev.sluice.client.mapping;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.sluice.client.column.Column;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Composes one method handle that builds a whole object from a row, and one that takes it apart. The JIT compiles each
 * like code that was written for the class, so that no value is boxed or reached by reflection.
 */
final class ShapeHandles {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final Map<Class<?>, String> UNBOXED_READS = Map.of(
            long.class, "readLong",
            int.class, "readInt",
            short.class, "readShort",
            byte.class, "readByte",
            double.class, "readDouble",
            float.class, "readFloat");
    private static final Map<Class<?>, Class<?>> APPENDED_AS = Map.of(
            long.class,
            long.class,
            int.class,
            int.class,
            short.class,
            int.class,
            byte.class,
            int.class,
            double.class,
            double.class,
            float.class,
            float.class,
            String.class,
            String.class,
            BigDecimal.class,
            BigDecimal.class,
            Instant.class,
            Instant.class);

    private ShapeHandles() {}

    /** Makes the handle that gives a field's value from the arguments of a builder. */
    private interface Source {
        MethodHandle of(Field field, int index) throws ReflectiveOperationException;
    }

    /** {@code (Cells, int row)Object}, where the cells' columns are in the order of the fields. */
    static MethodHandle builder(Class<?> type, List<Field> fields) throws ReflectiveOperationException {
        return builder(type, fields, List.of(Cells.class, int.class), ShapeHandles::cell);
    }

    /** {@code (Object[])Object}, which takes the fields' values. */
    static MethodHandle joiner(Class<?> type, List<Field> fields) throws ReflectiveOperationException {
        return builder(
                type,
                fields,
                List.of(Object[].class),
                (field, index) -> insertArguments(MethodHandles.arrayElementGetter(Object[].class), 1, index)
                        .asType(methodType(field.getType(), Object[].class)));
    }

    private static MethodHandle builder(Class<?> type, List<Field> fields, List<Class<?>> arguments, Source source)
            throws ReflectiveOperationException {
        MethodHandle builder = type.isRecord()
                ? constructing(type, fields, arguments, source)
                : assigning(type, fields, arguments, source);
        return builder.asType(methodType(Object.class, arguments));
    }

    private static MethodHandle constructing(Class<?> type, List<Field> fields, List<Class<?>> arguments, Source source)
            throws ReflectiveOperationException {
        Class<?>[] parameters = fields.stream().map(Field::getType).toArray(Class<?>[]::new);
        MethodHandle builder = dropArguments(constructor(type, parameters), fields.size(), arguments);
        for (int i = fields.size() - 1; i >= 0; i--) builder = foldArguments(builder, i, source.of(fields.get(i), i));
        return builder;
    }

    private static MethodHandle assigning(Class<?> type, List<Field> fields, List<Class<?>> arguments, Source source)
            throws ReflectiveOperationException {
        MethodHandle filler = dropArguments(MethodHandles.identity(type), 1, arguments);
        for (int i = fields.size() - 1; i >= 0; i--) {
            Field field = fields.get(i);
            if (Modifier.isFinal(field.getModifiers()))
                throw new IllegalAccessException("its field " + field.getName() + " is final");
            field.setAccessible(true);
            MethodHandle setter = LOOKUP.unreflectSetter(field).asType(methodType(void.class, type, field.getType()));
            filler = foldArguments(filler, MethodHandles.collectArguments(setter, 1, source.of(field, i)));
        }
        return foldArguments(filler, constructor(type));
    }

    private static MethodHandle constructor(Class<?> type, Class<?>... parameters) throws IllegalAccessException {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(parameters);
            constructor.setAccessible(true);
            return LOOKUP.unreflectConstructor(constructor).asFixedArity();
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(type.getSimpleName() + " needs a constructor without parameters", e);
        }
    }

    /** {@code (Cells, int row)}, giving the field's type. */
    private static MethodHandle cell(Field field, int column) throws ReflectiveOperationException {
        Class<?> type = field.getType();
        String unboxed = UNBOXED_READS.get(type);
        if (unboxed != null)
            return insertArguments(
                    LOOKUP.findVirtual(Cells.class, unboxed, methodType(type, int.class, int.class)), 1, column);
        MethodHandle read =
                LOOKUP.findVirtual(Cells.class, "read", methodType(Object.class, int.class, Type.class, int.class));
        return insertArguments(read, 1, column, field.getGenericType())
                .asType(methodType(type, Cells.class, int.class));
    }

    /** {@code (Column[], Object)void}, which appends each field to the column of its index, in order. */
    static MethodHandle appender(List<Field> fields) throws ReflectiveOperationException {
        MethodHandle appender = MethodHandles.empty(methodType(void.class, Column[].class, Object.class));
        for (int i = fields.size() - 1; i >= 0; i--) {
            Class<?> as = APPENDED_AS.getOrDefault(fields.get(i).getType(), Object.class);
            MethodHandle append =
                    LOOKUP.findStatic(ColumnWriter.class, "append", methodType(void.class, Column.class, as));
            MethodHandle column = insertArguments(MethodHandles.arrayElementGetter(Column[].class), 1, i);
            appender = foldArguments(appender, filterArguments(append, 0, column, getter(fields.get(i), as)));
        }
        return appender;
    }

    /** {@code (Object)Object[]}, which gives the fields' values. */
    static MethodHandle splitter(List<Field> fields) throws ReflectiveOperationException {
        MethodHandle splitter = dropArguments(MethodHandles.identity(Object[].class), 1, Object.class);
        for (int i = fields.size() - 1; i >= 0; i--) {
            MethodHandle store = insertArguments(MethodHandles.arrayElementSetter(Object[].class), 1, i);
            splitter = foldArguments(splitter, filterArguments(store, 1, getter(fields.get(i), Object.class)));
        }
        return foldArguments(
                splitter, insertArguments(MethodHandles.arrayConstructor(Object[].class), 0, fields.size()));
    }

    /** {@code (Object)}, giving {@code as}. A record is read through its accessors. */
    private static MethodHandle getter(Field field, Class<?> as) throws ReflectiveOperationException {
        MethodHandle getter;
        if (field.getDeclaringClass().isRecord()) {
            Method accessor = field.getDeclaringClass().getDeclaredMethod(field.getName());
            accessor.setAccessible(true);
            getter = LOOKUP.unreflect(accessor);
        } else {
            field.setAccessible(true);
            getter = LOOKUP.unreflectGetter(field);
        }
        return getter.asType(methodType(as, Object.class));
    }
}
