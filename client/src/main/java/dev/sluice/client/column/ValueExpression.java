package dev.sluice.client.column;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import java.util.stream.IntStream;

/**
 * Values as SQL expressions, for the types that a parameter cannot carry. The server guesses the type of a Variant or a
 * Dynamic from a parameter's text, so the string {@code 42} would arrive as a number. Not part of the API.
 */
public final class ValueExpression {
    private ValueExpression() {}

    /** Whether a value of the column's type needs an expression. */
    public static boolean isNeeded(Column column) {
        return switch (column) {
            case NullableColumn nullable -> isNeeded(nullable.values());
            case ArrayColumn array -> isNeeded(array.elements());
            case TupleColumn tuple -> tuple.elements().stream().anyMatch(ValueExpression::isNeeded);
            default -> column instanceof UnionColumn || column instanceof JsonColumn;
        };
    }

    /** A constant expression with the value and the type of a row. All of its data is inside string literals. */
    public static String of(Column column, int row) {
        return cast(uncast(column, row), column.type());
    }

    private static String uncast(Column column, int row) {
        if (!isNeeded(column)) {
            // In an array, the text of every type is read in the same way.
            return cast(Sql.string("[" + ValueText.element(column, row) + "]"), "Array(" + column.type() + ")") + "[1]";
        }
        return switch (column) {
            case NullableColumn nullable -> nullable.isNull(row) ? "NULL" : uncast(nullable.values(), row);
            // The elements of array() are Nothing, which the server does not cast to a Variant.
            case ArrayColumn empty when empty.start(row) == empty.end(row) -> Sql.string(ValueText.element(empty, row));
            case MapColumn map ->
                IntStream.range(map.start(row), map.end(row))
                        .mapToObj(i -> of(map.keys(), i) + ", " + of(map.values(), i))
                        .collect(joining(", ", "map(", ")"));
            case ArrayColumn array ->
                IntStream.range(array.start(row), array.end(row))
                        .mapToObj(i -> array.elements() instanceof TupleColumn
                                ? uncast(array.elements(), i)
                                : of(array.elements(), i))
                        .collect(joining(", ", "array(", ")"));
            case TupleColumn tuple ->
                tuple.elements().stream().map(element -> of(element, row)).collect(joining(", ", "tuple(", ")"));
            case UnionColumn union -> union.tag(row) == UnionColumn.NULL ? "NULL" : member(union, row);
            default -> Sql.string(JsonText.forServer((JsonColumn) column, row));
        };
    }

    private static String member(UnionColumn union, int row) {
        Column member = union.member(union.tag(row));
        // A String would be parsed by a cast to anything wider than this.
        return cast(of(member, union.index(row)), "Variant(" + member.type() + ")");
    }

    private static String cast(String expression, String type) {
        return "CAST(" + expression + ", " + Sql.string(type) + ")";
    }
}
