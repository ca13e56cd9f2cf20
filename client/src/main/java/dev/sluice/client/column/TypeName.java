package dev.sluice.client.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.SqlToken;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A type as it is written, split into its family and the tokens of each argument. */
final class TypeName {
    static final int MAX_DEPTH = 200;
    /** How the server sorts the names of types and paths. */
    static final Comparator<String> BYTE_ORDER =
            Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);

    private static final int MOST_KNOWN = 512;
    private static final int LONGEST_KNOWN = 100;
    /** Every reply names its types anew, and a short one would spend much of its time on scanning them. */
    private static final Map<String, TypeName> KNOWN = new ConcurrentHashMap<>();

    private final String source;
    private final List<SqlToken> tokens;
    private final List<List<SqlToken>> arguments = new ArrayList<>();

    static TypeName of(String type) {
        TypeName name = KNOWN.get(type);
        if (name != null) return name;
        name = new TypeName(type, SqlToken.scan(type));
        if (KNOWN.size() >= MOST_KNOWN) KNOWN.clear();
        if (type.length() <= LONGEST_KNOWN) KNOWN.put(type, name);
        return name;
    }

    private TypeName(String source, List<SqlToken> tokens) {
        this.source = source;
        this.tokens = tokens;
        if (tokens.isEmpty()) throw malformed();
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
    }

    String text() {
        return source.substring(tokens.getFirst().start(), tokens.getLast().end());
    }

    String family() {
        return tokens.getFirst().text();
    }

    int arity() {
        return arguments.size();
    }

    List<SqlToken> argument(int index) {
        if (index >= arguments.size()) throw malformed();
        return arguments.get(index);
    }

    /** The type that some tokens of an argument name. */
    TypeName type(List<SqlToken> part) {
        return new TypeName(source, part);
    }

    TypeName type(int index) {
        return type(argument(index));
    }

    List<TypeName> types() {
        return arguments.stream().map(this::type).toList();
    }

    String string(int index) {
        return argument(index).getFirst().text();
    }

    int number(int index, int min, int max) {
        return number(argument(index), min, max);
    }

    int number(List<SqlToken> part, int min, int max) {
        var digits = new StringBuilder();
        for (SqlToken token : part) digits.append(token.text());
        int value;
        try {
            value = Integer.parseInt(digits.toString());
        } catch (NumberFormatException e) {
            throw malformed();
        }
        if (value < min || value > max) throw malformed();
        return value;
    }

    /** The digits after the seconds of a DateTime64 or a Time64. */
    int timePrecision() {
        return arguments.isEmpty() ? 3 : number(0, 0, 9);
    }

    int decimalPrecision() {
        return switch (family()) {
            case "Decimal32" -> 9;
            case "Decimal64" -> 18;
            case "Decimal128" -> 38;
            case "Decimal256" -> 76;
            default -> number(0, 1, 76);
        };
    }

    int decimalScale() {
        int index = family().equals("Decimal") ? 1 : 0;
        return arity() > index ? number(index, 0, decimalPrecision()) : 0;
    }

    /** The {@code max_types} of a Dynamic. */
    int maxTypes() {
        if (arguments.isEmpty()) return DynamicColumn.DEFAULT_MAX_TYPES;
        List<SqlToken> setting = argument(0);
        if (setting.size() < 3) throw malformed();
        return number(setting.subList(2, setting.size()), 0, DynamicColumn.MAX_TYPES);
    }

    /** The code of each label of an Enum whose codes take {@code width} bytes. */
    Map<String, Integer> labels(int width) {
        int limit = 1 << (8 * width - 1);
        Map<String, Integer> codes = new LinkedHashMap<>();
        for (List<SqlToken> entry : arguments) {
            if (entry.size() < 3 || !entry.get(1).isSymbol('=')) throw malformed();
            codes.put(entry.getFirst().text(), number(entry.subList(2, entry.size()), -limit, limit - 1));
        }
        if (codes.isEmpty()) throw malformed();
        return codes;
    }

    /** The names of a Tuple's elements, or an empty list if they have none. */
    List<String> elementNames() {
        List<String> names = arguments.stream()
                .filter(TypeName::isNamed)
                .map(element -> element.getFirst().text())
                .toList();
        if (!names.isEmpty() && names.size() != arity()) throw malformed();
        return names;
    }

    List<TypeName> elementTypes() {
        return arguments.stream()
                .map(element -> type(element.subList(isNamed(element) ? 1 : 0, element.size())))
                .toList();
    }

    private static boolean isNamed(List<SqlToken> element) {
        return element.size() > 1 && element.get(1).isName();
    }

    IllegalArgumentException malformed() {
        return new IllegalArgumentException(Sql.string(source) + " is not a valid type");
    }

    IllegalArgumentException unsupported() {
        return new IllegalArgumentException(
                family().equals("AggregateFunction")
                        ? text() + " holds aggregation states: read it with the function's -Merge form"
                        : "the type " + text() + " is not supported");
    }
}
