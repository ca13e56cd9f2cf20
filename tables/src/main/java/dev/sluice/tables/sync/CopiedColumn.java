package dev.sluice.tables.sync;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.sql.Sql;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column of a rollup on its way to PostgreSQL, in a type that holds each of its values exactly.
 *
 * @param type as PostgreSQL's {@code format_type} writes it
 * @param text ClickHouse's expression for the value in COPY's text format
 */
record CopiedColumn(String name, String type, boolean nullable, String text) {
    private static final Pattern WRAPPER = Pattern.compile("(?:Nullable|LowCardinality)\\((.*)\\)");
    private static final Pattern DECIMAL = Pattern.compile("Decimal\\((\\d+), (\\d+)\\)");
    private static final String TIME = "timestamp with time zone";

    /** @throws IllegalArgumentException if PostgreSQL has no such type */
    static CopiedColumn of(String name, String clickHouseType) {
        String bare = clickHouseType;
        for (Matcher wrapped = WRAPPER.matcher(bare); wrapped.matches(); wrapped = WRAPPER.matcher(bare))
            bare = requireNonNull(wrapped.group(1));
        String type = typeFor(bare);
        if (type.isEmpty()) {
            throw new IllegalArgumentException(
                    "PostgreSQL has no type that holds the %s of %s exactly; declare it with toString"
                            .formatted(bare, name));
        }
        String column = Sql.identifier(name);
        String text = switch (type) {
            case TIME -> "concat(toString(" + column + ", 'UTC'), '+00')";
            case "text" -> escaped("toString(" + column + ")");
            default -> "toString(" + column + ")";
        };
        boolean nullable = clickHouseType.matches("(LowCardinality\\()?Nullable.*");
        return new CopiedColumn(name, type, nullable, nullable ? "ifNull(" + text + ", '\\\\N')" : text);
    }

    private static String typeFor(String type) {
        Matcher decimal = DECIMAL.matcher(type);
        if (decimal.matches()) return "numeric(" + decimal.group(1) + "," + decimal.group(2) + ")";
        return switch (type.split("\\(", 2)[0]) {
            case "Int8", "UInt8", "Int16" -> "smallint";
            case "UInt16", "Int32" -> "integer";
            case "UInt32", "Int64" -> "bigint";
            case "UInt64" -> "numeric(20,0)";
            case "Int128", "UInt128" -> "numeric(39,0)";
            case "Int256", "UInt256" -> "numeric(78,0)";
            case "Float32" -> "real";
            case "Float64" -> "double precision";
            case "Bool" -> "boolean";
            case "Date", "Date32" -> "date";
            case "DateTime" -> TIME;
            case "DateTime64" -> type.matches("DateTime64\\([0-6]\\D.*") ? TIME : "";
            case "String", "FixedString", "Enum8", "Enum16" -> "text";
            case "UUID" -> "uuid";
            case "IPv4", "IPv6" -> "inet";
            default -> "";
        };
    }

    private static String escaped(String text) {
        String escaped = text;
        for (String special : new String[] {"\\", "\t", "\n", "\r"})
            escaped = "replaceAll(%s, %s, %s)".formatted(escaped, Sql.string(special), Sql.string(Sql.escape(special)));
        return escaped;
    }

    /** Whether a column of this type would keep the values too. */
    boolean fits(String other) {
        boolean isNumber = type.matches("smallint|integer|bigint|numeric.*");
        return other.equals(type)
                || (isNumber && other.equals("numeric"))
                // An integer that is too large fails, where a decimal would be rounded.
                || (type.matches("smallint|integer|bigint|numeric.*,0\\)") && other.matches("smallint|integer|bigint"));
    }
}
