package dev.sluice.client.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.mapping.JsonNumbers;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;

/** Values as the JSON that ClickHouse writes by default. */
final class JsonText {
    /** What the server could take for a date or a time, and then write in another way. It errs on the safe side. */
    private static final Pattern DATE_LIKE = Pattern.compile("""
            (?ix) (?! \\d{4}-\\d\\d-\\d\\d $ )             # A plain date keeps its text.
            ( \\d{1,4} [-/:] \\w{1,9} [-/:] \\d{1,4}
            | (?= .* \\d{4} ) .* \\d ( :\\d | [T_\\s]\\d\\d ) .*    # A year, and a time of day.
            | (?= .* \\d\\d ) .* (?<![a-z]) (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) .* )
            """);

    private final StringBuilder text = new StringBuilder();
    /** Whether the server is to parse the text, and must find the same values in it. */
    private final boolean forServer;

    private JsonText(boolean forServer) {
        this.forServer = forServer;
    }

    static String of(JsonColumn column, int row) {
        return new JsonText(false).write(column, row);
    }

    static String forServer(JsonColumn column, int row) {
        return new JsonText(true).write(column, row);
    }

    private String write(JsonColumn column, int row) {
        object(column, row);
        return text.toString();
    }

    private void value(Column column, int row, boolean typed) {
        switch (column) {
            case NullableColumn nullable -> {
                if (nullable.isNull(row)) text.append("null");
                else value(nullable.values(), row, typed);
            }
            case LowCardinalityColumn coded -> {
                if (coded.isNullable() && coded.index(row) == 0) text.append("null");
                else value(coded.dictionary(), coded.index(row), typed);
            }
            case UnionColumn union -> {
                if (union.tag(row) == UnionColumn.NULL) text.append("null");
                else value(union.member(union.tag(row)), union.index(row), false);
            }
            case MapColumn map ->
                list("{}", map.start(row), map.end(row), i -> {
                    string(ValueText.bare(map.keys(), i, forServer));
                    text.append(':');
                    value(map.values(), i, typed);
                });
            case ArrayColumn array -> {
                if (forServer && !typed) MixedArrays.check(array, row);
                list("[]", array.start(row), array.end(row), i -> value(array.elements(), i, typed));
            }
            case TupleColumn tuple ->
                list(tuple.names().isEmpty() ? "[]" : "{}", 0, tuple.elements().size(), i -> {
                    if (!tuple.names().isEmpty()) key(tuple.names().get(i));
                    value(tuple.elements().get(i), row, typed);
                });
            case JsonColumn json -> object(json, row);
            case EmptyColumn empty -> text.append(empty.isTuple() ? "[]" : "null");
            default -> scalar(column, row, typed);
        }
    }

    private void scalar(Column column, int row, boolean typed) {
        String bare = forServer && column instanceof DateTimeColumn times
                ? times.get(row).toString()
                : ValueText.bare(column, row, false);
        if (forServer && bare.indexOf(0xfffd) >= 0 && !Arrays.equals(bare.getBytes(UTF_8), bytesOf(column, row)))
            throw new IllegalArgumentException("a string in a JSON parameter must be UTF-8");
        boolean special = column instanceof FloatColumn floats && !Double.isFinite(floats.getDouble(row));
        if (forServer && !typed && (special || !survivesInference(column, bare))) {
            throw new IllegalArgumentException("the server would not read the " + column.type() + " " + bare
                    + " in a JSON parameter as it is; give its path a type");
        }
        // In quotes, a typed path's number does not pass through a Float64.
        if (ValueText.isQuoted(column) || (forServer && typed && !(column instanceof BoolColumn))) string(bare);
        else text.append(special ? "null" : bare);
    }

    private static byte[] bytesOf(Column column, int row) {
        return switch (column) {
            case StringColumn strings -> strings.getBytes(row);
            case FixedStringColumn strings -> strings.getBytes(row);
            default -> String.valueOf(column.get(row)).getBytes(UTF_8);
        };
    }

    /** The server's JSON parser has no numbers but Int64, UInt64 and Float64, and an instant's text has no zone. */
    private static boolean survivesInference(Column column, String bare) {
        if (column instanceof DateTimeColumn) return false;
        if (column instanceof StringColumn)
            return bare.length() > 64 || !DATE_LIKE.matcher(bare).matches();
        if (!(column instanceof IntColumn || column instanceof DecimalColumn)) return true;
        Number number = JsonNumbers.parse(bare);
        return number instanceof Long
                || number instanceof Double
                || JavaTypes.of(number, "", 0).equals("UInt64");
    }

    /** Opens and closes the objects that the sorted paths lie in. */
    private void object(JsonColumn json, int row) {
        text.append('{');
        List<String> open = List.of();
        boolean first = true;
        for (JsonColumn.Field field : json.fields(row)) {
            List<String> parts = Arrays.asList(field.path().split("\\.", -1));
            List<String> parents = parts.subList(0, parts.size() - 1);
            int common = 0;
            while (common < Math.min(open.size(), parents.size())
                    && open.get(common).equals(parents.get(common))) common++;
            text.repeat('}', open.size() - common).append(first ? "" : ",");
            for (String parent : parents.subList(common, parents.size())) {
                key(parent);
                text.append('{');
            }
            key(parts.getLast());
            value(field.column(), field.index(), true);
            open = parents;
            first = false;
        }
        text.repeat('}', open.size() + 1);
    }

    private void list(String brackets, int from, int to, IntConsumer item) {
        text.append(brackets.charAt(0));
        for (int i = from; i < to; i++) {
            if (i > from) text.append(',');
            item.accept(i);
        }
        text.append(brackets.charAt(1));
    }

    private void key(String name) {
        string(name);
        text.append(':');
    }

    private void string(String value) {
        text.append('"');
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            int escape = "\"\\/\b\f\n\r\t".indexOf(c);
            if (escape >= 0) text.append('\\').append("\"\\/bfnrt".charAt(escape));
            else if (c >= ' ' && c != 0x2028 && c != 0x2029) text.append(c);
            else text.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits(c));
        }
        text.append('"');
    }
}
