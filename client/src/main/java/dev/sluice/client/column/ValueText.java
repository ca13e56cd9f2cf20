package dev.sluice.client.column;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.stream.IntStream;

/** Values as the text that ClickHouse itself reads and writes. */
public final class ValueText {
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");

    /** Whether the text is for the server, and so must not depend on a time zone or on valid UTF-8. */
    private final boolean forServer;

    private ValueText(boolean forServer) {
        this.forServer = forServer;
    }

    /** The value as a field of tab-separated output. */
    public static String display(Column column, int row) {
        return new ValueText(false).text(column, row, false);
    }

    /** The value as the server parses a query parameter. */
    public static String parameter(Column column, int row) {
        return new ValueText(true).text(column, row, false);
    }

    /** The value as the server parses an element of an array. */
    public static String element(Column column, int row) {
        return new ValueText(true).text(column, row, true);
    }

    /** A string literal, as the server writes it. */
    static String literal(String text) {
        return Sql.string(text).replace("\b", "\\b").replace("\f", "\\f");
    }

    /** Whether a scalar's text has quotes around it inside an array. */
    static boolean isQuoted(Column column) {
        return !(column instanceof IntColumn
                || column instanceof DecimalColumn
                || column instanceof FloatColumn
                || column instanceof BoolColumn
                || column instanceof IntervalColumn);
    }

    /** A value's text, with no quotes or escapes around a scalar. */
    static String bare(Column column, int row, boolean forServer) {
        return switch (column) {
            case LowCardinalityColumn coded -> bare(coded.dictionary(), coded.index(row), forServer);
            case FixedStringColumn strings -> new String(strings.getBytes(row), UTF_8);
            case StringColumn strings -> strings.get(row);
            case DateTimeColumn times -> forServer ? epoch(times, row) : wallClock(times, row);
            case TimeColumn times -> times.text(row);
            case Ipv6Column addresses -> addresses.text(row);
            case FixedWidthColumn other when !(other instanceof EmptyColumn) -> scalar(requireNonNull(other.get(row)));
            default -> new ValueText(forServer).text(column, row, true);
        };
    }

    private String text(Column column, int row, boolean nested) {
        String nullText = nested ? "NULL" : "\\N";
        return switch (column) {
            case NullableColumn nullable -> nullable.isNull(row) ? nullText : text(nullable.values(), row, nested);
            case LowCardinalityColumn coded ->
                coded.get(row) == null ? nullText : text(coded.dictionary(), coded.index(row), nested);
            case MapColumn map ->
                IntStream.range(map.start(row), map.end(row))
                        .mapToObj(i -> text(map.keys(), i, true) + ":" + text(map.values(), i, true))
                        .collect(joining(",", "{", "}"));
            case ArrayColumn array ->
                IntStream.range(array.start(row), array.end(row))
                        .mapToObj(i -> text(array.elements(), i, true))
                        .collect(joining(",", "[", "]"));
            case TupleColumn tuple ->
                tuple.elements().stream()
                        .map(element -> text(element, row, true))
                        .collect(joining(",", "(", ")"));
            case StringColumn strings when forServer -> escaped(strings.getBytes(row), nested);
            case FixedStringColumn strings when forServer -> escaped(strings.getBytes(row), nested);
            case UnionColumn union ->
                union.tag(row) == UnionColumn.NULL
                        ? nullText
                        : text(union.member(union.tag(row)), union.index(row), nested);
            case JsonColumn json -> quoted(forServer ? JsonText.forServer(json, row) : json.getText(row), nested);
            case EmptyColumn empty -> empty.isTuple() ? "()" : nullText;
            default -> isQuoted(column) ? quoted(bare(column, row, forServer), nested) : bare(column, row, forServer);
        };
    }

    private static String scalar(Object value) {
        return switch (value) {
            case BigDecimal decimal -> decimal.stripTrailingZeros().toPlainString();
            case Float single -> floating(single);
            case Double number -> floating(number);
            case InetAddress address -> address.getHostAddress();
            default -> value.toString();
        };
    }

    private static String floating(Number number) {
        double value = number.doubleValue();
        if (Double.isNaN(value)) return "nan";
        if (Double.isInfinite(value)) return value > 0 ? "inf" : "-inf";
        if (value == 0) return 1 / value > 0 ? "0" : "-0";
        BigDecimal digits = new BigDecimal(number.toString()).stripTrailingZeros();
        return Math.abs(value) >= 1e-6 && Math.abs(value) < 1e21
                ? digits.toPlainString()
                : digits.toString().replace("+", "").replace('E', 'e');
    }

    private static String wallClock(DateTimeColumn times, int row) {
        Instant instant = times.get(row);
        String nanos = Integer.toString(1_000_000_000 + instant.get(ChronoField.NANO_OF_SECOND));
        return SECONDS.format(instant.atZone(times.zone()))
                + (times.precision() == 0 ? "" : "." + nanos.substring(1, 1 + times.precision()));
    }

    /** Seconds since 1970. With fewer than ten digits the server would take them for the start of a date. */
    private static String epoch(DateTimeColumn times, int row) {
        BigDecimal seconds = BigDecimal.valueOf(times.getLong(row), times.precision());
        if (seconds.signum() < 0 && seconds.longValue() == 0) {
            throw new IllegalArgumentException(
                    "the server would drop the sign of a parameter in the last second of 1969");
        }
        String digits = seconds.abs().toPlainString();
        int whole = digits.length() - (times.precision() == 0 ? 0 : times.precision() + 1);
        return (seconds.signum() < 0 ? "-" : "") + "0".repeat(Math.max(0, 10 - whole)) + digits;
    }

    private static String escaped(byte[] bytes, boolean nested) {
        var text = new StringBuilder();
        for (byte b : bytes) {
            if (b >= ' ' && b != '\\' && b != '\'') text.append((char) b);
            else text.append("\\x").append(HexFormat.of().toHexDigits(b));
        }
        return nested ? "'" + text + "'" : text.toString();
    }

    private static String quoted(String text, boolean nested) {
        return nested ? literal(text) : Sql.escape(text);
    }
}
