package dev.sluice.client.column;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.mapping.RecordShape;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which Java types each column can be read as. */
final class Conversions {
    private static final Map<Class<?>, Function<BigDecimal, Object>> EXACT_NUMBERS = Map.of(
            Byte.class, BigDecimal::byteValueExact,
            Short.class, BigDecimal::shortValueExact,
            Integer.class, BigDecimal::intValueExact,
            Long.class, BigDecimal::longValueExact,
            BigInteger.class, BigDecimal::toBigIntegerExact,
            BigDecimal.class, number -> number,
            Double.class, Conversions::doubleValueExact);

    private Conversions() {}

    static ValueReader reader(Column column, Type type) {
        if (type instanceof WildcardType wildcard) return reader(column, wildcard.getUpperBounds()[0]);
        if (type instanceof TypeVariable<?>)
            throw new IllegalArgumentException(
                    "the type variable " + type + " does not say what to read " + column.type() + " as");
        Class<?> wanted = rawClass(type);
        if (column instanceof NullableColumn nullable) {
            ValueReader values = reader(nullable.values(), type);
            return row -> nullable.isNull(row) ? nullAs(wanted) : values.read(row);
        }
        if (column instanceof LowCardinalityColumn coded) {
            ValueReader decoded = reader(coded.dictionary(), type);
            // Rows share the object of their entry, unless it can be changed.
            ValueReader entries = wanted.isArray()
                    ? decoded
                    : remembering(decoded, coded.dictionary().size());
            return row -> coded.isNullable() && coded.index(row) == 0 ? nullAs(wanted) : entries.read(coded.index(row));
        }
        return switch (column) {
            case UnionColumn union when wanted == TypedValue.class -> union::getTyped;
            case UnionColumn union -> members(union, type, wanted);
            case JsonColumn json when wanted == String.class -> json::getText;
            case JsonColumn json when RecordShape.describes(wanted) -> new JsonRecords(json, wanted);
            case JsonColumn json
            when wanted.isAssignableFrom(LinkedHashMap.class) && type instanceof ParameterizedType generic ->
                paths(json, generic.getActualTypeArguments()[1]);
            case EmptyColumn nothing when !nothing.isTuple() -> row -> nullAs(wanted);
            case TimeColumn times when wanted == LocalTime.class -> times::getLocalTime;
            case IntervalColumn intervals when wanted == Duration.class -> intervals::getDuration;
            case IntervalColumn intervals when wanted == Period.class -> intervals::getPeriod;
            case MapColumn map
            when wanted.isAssignableFrom(LinkedHashMap.class) && type instanceof ParameterizedType generic ->
                map(map, generic.getActualTypeArguments());
            case ArrayColumn array
            when wanted.isAssignableFrom(ArrayList.class) && type instanceof ParameterizedType generic ->
                list(array, generic.getActualTypeArguments()[0]);
            case TupleColumn tuple
            when RecordShape.describes(wanted) -> RecordShape.of(wanted).reader(tuple.names(), tuple.elements());
            case TupleColumn tuple
            when wanted.isAssignableFrom(ArrayList.class) && type instanceof ParameterizedType generic ->
                list(tuple, generic.getActualTypeArguments()[0]);
            case IntColumn integers when wanted == Long.class || wanted == long.class -> row -> longAt(integers, row);
            case DecimalColumn decimals when wanted == BigDecimal.class -> decimals::get;
            case DateTimeColumn times when wanted == Instant.class -> times::get;
            case StringColumn strings when wanted == String.class -> strings::get;
            case EnumColumn labels when wanted.isEnum() -> constants(labels, wanted);
            case StringColumn strings when wanted == byte[].class -> strings::getBytes;
            case FixedStringColumn strings when wanted == byte[].class -> strings::getBytes;
            case DateTimeColumn times
            when wanted == ZonedDateTime.class -> row -> times.get(row).atZone(times.zone());
            case DateTimeColumn times
            when wanted == LocalDateTime.class -> row -> LocalDateTime.ofInstant(times.get(row), times.zone());
            default -> {
                Class<?> boxed = MethodType.methodType(wanted).wrap().returnType();
                yield row -> convert(requireNonNull(column.get(row)), boxed, column);
            }
        };
    }

    static Class<?> rawClass(Type type) {
        Type raw = type instanceof ParameterizedType generic ? generic.getRawType() : type;
        return raw instanceof Class<?> named ? named : Object.class;
    }

    /** A member gets its reader when a row needs it, since the others may not suit the Java type at all. */
    private static ValueReader members(UnionColumn union, Type type, Class<?> wanted) {
        Map<Column, ValueReader> readers = new ConcurrentHashMap<>();
        return row -> union.tag(row) == UnionColumn.NULL
                ? nullAs(wanted)
                : readers.computeIfAbsent(union.member(union.tag(row)), member -> reader(member, type))
                        .read(union.index(row));
    }

    private static long longAt(IntColumn column, int row) {
        try {
            return column.getLong(row);
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(refusal(column, Long.class, column.get(row)), e);
        }
    }

    private static ValueReader remembering(ValueReader reader, int rows) {
        @Nullable Object[] known = new Object[rows];
        return row -> {
            Object value = known[row];
            if (value == null) {
                value = reader.read(row);
                known[row] = value;
            }
            return value;
        };
    }

    private static ValueReader constants(EnumColumn column, Class<?> wanted) {
        Map<String, Object> constants = new HashMap<>();
        for (Object constant : wanted.getEnumConstants()) constants.put(((Enum<?>) constant).name(), constant);
        return row -> {
            Object constant = constants.get(column.get(row));
            if (constant == null) throw new IllegalArgumentException(refusal(column, wanted, column.get(row)));
            return constant;
        };
    }

    private static String refusal(Column column, Class<?> wanted, Object value) {
        return "this " + column.type() + " cannot be read as " + wanted.getSimpleName() + ": " + value;
    }

    private static ValueReader list(ArrayColumn array, Type element) {
        ValueReader elements = reader(array.elements(), element);
        return row -> {
            List<@Nullable Object> list = new ArrayList<>(array.end(row) - array.start(row));
            for (int i = array.start(row); i < array.end(row); i++) list.add(elements.read(i));
            return list;
        };
    }

    private static ValueReader list(TupleColumn tuple, Type element) {
        List<ValueReader> readers =
                tuple.elements().stream().map(column -> reader(column, element)).toList();
        return row -> {
            List<@Nullable Object> list = new ArrayList<>();
            for (ValueReader reader : readers) list.add(reader.read(row));
            return list;
        };
    }

    private static ValueReader paths(JsonColumn json, Type valueType) {
        Map<Column, ValueReader> readers = new HashMap<>();
        readers.put(json.values, reader(json.values, valueType));
        for (Column typed : json.typedColumns()) readers.put(typed, reader(typed, valueType));
        return row -> json.get(
                row, field -> requireNonNull(readers.get(field.column())).read(field.index()));
    }

    private static ValueReader map(MapColumn column, Type[] keyAndValue) {
        ValueReader keys = reader(column.keys(), keyAndValue[0]);
        ValueReader values = reader(column.values(), keyAndValue[1]);
        return row -> column.get(row, keys, values);
    }

    private static @Nullable Object nullAs(Class<?> wanted) {
        if (wanted.isPrimitive()) throw new IllegalArgumentException("NULL cannot be read as " + wanted);
        return null;
    }

    /** The digits of a number. A fraction has those that it prints as, but 2^60 would print rounded. */
    static BigDecimal decimal(Number number) {
        boolean floating = number instanceof Double || number instanceof Float;
        boolean whole = floating && number.doubleValue() % 1 == 0;
        return whole ? new BigDecimal(number.doubleValue()) : new BigDecimal(number.toString());
    }

    private static double doubleValueExact(BigDecimal number) {
        double value = number.doubleValue();
        if (decimal(value).compareTo(number) != 0) throw new ArithmeticException("too many digits");
        return value;
    }

    private static Object convert(Object value, Class<?> wanted, Column column) {
        if (wanted.isInstance(value)) return value;
        if (value instanceof Float single && wanted == Double.class) return single.doubleValue();
        if (value instanceof Integer flag && wanted == Boolean.class && (flag == 0 || flag == 1)) return flag == 1;
        if (value instanceof String label && wanted.isEnum()) {
            for (Object constant : wanted.getEnumConstants()) {
                if (((Enum<?>) constant).name().equals(label)) return constant;
            }
        }
        Function<BigDecimal, Object> exact = EXACT_NUMBERS.get(wanted);
        if (exact == null || !(value instanceof Number number))
            throw new IllegalArgumentException(refusal(column, wanted, value));
        try {
            return exact.apply(decimal(number));
        } catch (ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException(refusal(column, wanted, value), e);
        }
    }
}
