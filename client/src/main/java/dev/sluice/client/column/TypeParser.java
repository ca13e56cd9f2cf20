package dev.sluice.client.column;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.SqlToken;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a type's name, and builds its column. */
final class TypeParser {
    private static final int MAX_DEPTH = 200;
    private static final Pattern INTEGER = Pattern.compile("(U?)Int(8|16|32|64|128|256)");

    /** A type as written: its text, and the tokens of each argument. */
    private record Node(String text, String family, List<List<SqlToken>> arguments) {}

    private final String source;
    private final ZoneId serverZone;

    private TypeParser(String source, ZoneId serverZone) {
        this.source = source;
        this.serverZone = serverZone;
    }

    static Column parse(String type, ZoneId serverZone) {
        return new TypeParser(type, serverZone).column(SqlToken.scan(type));
    }

    private Column column(List<SqlToken> tokens) {
        Column column = column(split(tokens));
        column.serverZone = serverZone;
        return column;
    }

    private Column column(Node node) {
        String type = node.text;
        return switch (node.family) {
            case "String" -> new StringColumn(type);
            case "FixedString" -> new FixedStringColumn(type, number(argument(node, 0), 1, 0xff_ffff));
            case "Bool" -> new BoolColumn(type);
            case "Float32" -> new FloatColumn(type, 4);
            case "Float64" -> new FloatColumn(type, 8);
            case "Decimal" -> decimal(node, number(argument(node, 0), 1, 76), 1);
            case "Decimal32" -> decimal(node, 9, 0);
            case "Decimal64" -> decimal(node, 18, 0);
            case "Decimal128" -> decimal(node, 38, 0);
            case "Decimal256" -> decimal(node, 76, 0);
            case "UUID" -> new UuidColumn(type);
            case "IPv4" -> new Ipv4Column(type);
            case "IPv6" -> new Ipv6Column(type);
            case "Date" -> new DateColumn(type, false);
            case "Date32" -> new DateColumn(type, true);
            case "DateTime" -> DateTimeColumn.seconds(type, zone(node, 0));
            case "DateTime64" ->
                DateTimeColumn.ticks(
                        type, node.arguments.isEmpty() ? 3 : number(argument(node, 0), 0, 9), zone(node, 1));
            case "Enum8" -> enumeration(node, 1);
            case "Enum16" -> enumeration(node, 2);
            // The type of NULL and of the elements of []: a placeholder byte that nobody reads.
            case "Nothing" -> new FixedStringColumn(type, 1);
            case "Nullable" -> new NullableColumn(type, column(argument(node, 0)));
            case "LowCardinality" -> lowCardinality(type, column(argument(node, 0)));
            case "Array" -> new ArrayColumn(type, column(argument(node, 0)));
            case "Map" -> new MapColumn(type, column(argument(node, 0)), column(argument(node, 1)));
            case "Tuple" -> tuple(node);
            case "Nested" -> new ArrayColumn(type, tuple(node));
            case "SimpleAggregateFunction" -> column(argument(node, 1));
            case "AggregateFunction" ->
                throw new IllegalArgumentException(
                        type + " holds aggregation states: read it with the function's -Merge form");
            default -> {
                Matcher integer = INTEGER.matcher(node.family);
                if (!integer.matches()) throw new IllegalArgumentException("the type " + type + " is not supported");
                yield new IntColumn(
                        type,
                        Integer.parseInt(integer.group(2)),
                        integer.group(1).isEmpty());
            }
        };
    }

    private Column decimal(Node node, int precision, int scaleAt) {
        int scale = node.arguments.size() > scaleAt ? number(argument(node, scaleAt), 0, precision) : 0;
        return new DecimalColumn(node.text, precision, scale);
    }

    private static Column lowCardinality(String type, Column inner) {
        if (inner instanceof NullableColumn nullable) return new LowCardinalityColumn(type, nullable.values(), true);
        return new LowCardinalityColumn(type, inner, false);
    }

    private Column enumeration(Node node, int width) {
        int limit = 1 << (8 * width - 1);
        Map<String, Integer> codes = new HashMap<>();
        for (List<SqlToken> entry : node.arguments) {
            if (entry.size() < 3 || !entry.get(1).isSymbol('=')) throw malformed();
            codes.put(entry.getFirst().text(), number(entry.subList(2, entry.size()), -limit, limit - 1));
        }
        if (codes.isEmpty()) throw malformed();
        return new EnumColumn(node.text, width, codes);
    }

    private Column tuple(Node node) {
        List<String> names = new ArrayList<>();
        List<Column> elements = new ArrayList<>();
        for (List<SqlToken> element : node.arguments) {
            boolean named = element.size() > 1 && element.get(1).isName();
            if (named) names.add(element.getFirst().text());
            elements.add(column(element.subList(named ? 1 : 0, element.size())));
        }
        if (elements.isEmpty()) throw new IllegalArgumentException("the type " + node.text + " is not supported");
        if (!names.isEmpty() && names.size() != elements.size()) throw malformed();
        return new TupleColumn(node.text, names, elements);
    }

    private ZoneId zone(Node node, int index) {
        return node.arguments.size() > index
                ? TimeZones.of(argument(node, index).getFirst().text())
                : serverZone;
    }

    private List<SqlToken> argument(Node node, int index) {
        if (index >= node.arguments.size() || node.arguments.get(index).isEmpty()) throw malformed();
        return node.arguments.get(index);
    }

    private int number(List<SqlToken> tokens, int min, int max) {
        String digits = tokens.stream().map(SqlToken::text).collect(joining());
        if (!digits.matches("-?\\d{1,9}")) throw malformed();
        int value = Integer.parseInt(digits);
        if (value < min || value > max) throw malformed();
        return value;
    }

    private Node split(List<SqlToken> tokens) {
        if (tokens.isEmpty()) throw malformed();
        String text =
                source.substring(tokens.getFirst().start(), tokens.getLast().end());
        List<List<SqlToken>> arguments = new ArrayList<>();
        if (tokens.size() > 1
                && !(tokens.get(1).isSymbol('(') && tokens.getLast().isSymbol(')'))) throw malformed();
        int depth = 0;
        int start = 2;
        for (int i = 2; i < tokens.size(); i++) {
            SqlToken token = tokens.get(i);
            boolean last = i == tokens.size() - 1;
            if (last || (depth == 0 && token.isSymbol(','))) {
                if (i > start) arguments.add(tokens.subList(start, i));
                start = i + 1;
            } else if (token.isSymbol('(') && ++depth > MAX_DEPTH) {
                throw malformed();
            } else if (token.isSymbol(')')) {
                depth--;
            }
        }
        return new Node(text, tokens.getFirst().text(), arguments);
    }

    private IllegalArgumentException malformed() {
        return new IllegalArgumentException(Sql.string(source) + " is not a valid type");
    }
}
