package dev.sluice.client.column;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The type that a Java value gets where the column has none for it. Each holds its value exactly. */
final class JavaTypes {
    /** Counted with the types around the value. The server's own limits on a type come not far beyond. */
    static final int MAX_DEPTH = 64;

    private static final String MIXED = "Array(Dynamic)";

    private JavaTypes() {}

    /** {@code objectType} is the JSON type for a Map or a record. */
    static String of(Object value, String objectType, int depth) {
        if (depth > MAX_DEPTH)
            throw new IllegalArgumentException("the value's types are nested over " + MAX_DEPTH + " deep");
        String scalar = scalar(value);
        if (scalar != null) return scalar;
        if (value instanceof Map || value instanceof Record) return objectType;
        List<@Nullable Object> items = items(value);
        if (items != null) return array(items, objectType, depth + 1);
        throw new IllegalArgumentException(
                "a " + value.getClass().getSimpleName() + " has no ClickHouse type of its own; use a TypedValue");
    }

    private static @Nullable String scalar(Object value) {
        if (value instanceof CharSequence || value instanceof byte[] || value instanceof Enum) return "String";
        if (value instanceof Long) return "Int64";
        if (value instanceof Double) return "Float64";
        if (value instanceof Boolean) return "Bool";
        if (value instanceof Integer) return "Int32";
        if (value instanceof Short) return "Int16";
        if (value instanceof Byte) return "Int8";
        if (value instanceof Float) return "Float32";
        if (value instanceof BigInteger number) return integer(number);
        if (value instanceof BigDecimal number) return decimal(number);
        if (value instanceof UUID) return "UUID";
        if (value instanceof InetAddress) return value instanceof Inet4Address ? "IPv4" : "IPv6";
        if (value instanceof LocalDate) return "Date32";
        if (value instanceof Duration || value instanceof LocalTime) return "Time64(9)";
        boolean instant = value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime;
        return instant ? "DateTime64(9)" : null;
    }

    private static String integer(BigInteger number) {
        if (number.signum() >= 0 && number.bitLength() <= 64) return "UInt64";
        if (number.bitLength() < 128) return "Int128";
        return number.bitLength() < 256 ? "Int256" : "UInt256";
    }

    private static String decimal(BigDecimal number) {
        int scale = Math.clamp(number.scale(), 0, 76);
        long digits = Math.max(0, number.precision() - (long) number.scale()) + scale;
        return "Decimal(" + (digits <= 38 ? 38 : 76) + ", " + scale + ")";
    }

    /** The elements of an Iterable or an array, or null for any other value. */
    static @Nullable List<@Nullable Object> items(Object value) {
        boolean array = value.getClass().isArray() && !(value instanceof byte[]);
        if (!array && !(value instanceof Iterable)) return null;
        List<@Nullable Object> items = new ArrayList<>();
        if (value instanceof Iterable<?> all) all.forEach(items::add);
        else for (int i = 0; i < Array.getLength(value); i++) items.add(Array.get(value, i));
        return items;
    }

    /** The types that the server gives to JSON's arrays, so that queries find them under the same names. */
    private static String array(List<@Nullable Object> items, String objectType, int depth) {
        if (depth > MAX_DEPTH) return of(items, objectType, depth);
        Set<String> types = new HashSet<>();
        List<@Nullable Object> below = new ArrayList<>();
        int arrays = 0;
        boolean nulls = false;
        boolean fitsDouble = true;
        for (Object item : items) {
            if (item instanceof TypedValue) return MIXED;
            List<@Nullable Object> inner = item == null ? null : items(item);
            if (item == null) {
                nulls = true;
            } else if (inner == null) {
                types.add(of(item, objectType, depth));
                if (item instanceof Long whole) fitsDouble &= whole >= -(1L << 53) && whole <= 1L << 53;
            } else {
                arrays++;
                below.addAll(inner);
            }
        }
        if (arrays > 0) {
            String inner = arrays == items.size() ? array(below, objectType, depth + 1) : MIXED;
            return inner.equals(MIXED) ? MIXED : "Array(" + inner + ")";
        }
        if (fitsDouble && types.contains("Float64")) types.remove("Int64");
        if (types.size() > 1) return MIXED;
        String element = types.isEmpty() ? "String" : types.iterator().next();
        return element.equals(objectType) && !nulls ? "Array(" + element + ")" : "Array(Nullable(" + element + "))";
    }
}
