package dev.sluice.client;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.DateTimeColumn;
import dev.sluice.client.column.JsonColumn;
import dev.sluice.client.column.LowCardinalityColumn;
import dev.sluice.client.column.MapColumn;
import dev.sluice.client.column.NullableColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.client.column.UnionColumn;
import dev.sluice.client.column.ValueText;
import dev.sluice.client.sql.Sql;
import java.util.stream.IntStream;

/**
 * Values as SQL expressions, for the types that a parameter cannot carry. The server guesses the type of a Variant or a
 * Dynamic from a parameter's text, so the string {@code 42} would arrive as a number.
 */
final class ValueExpression {
    private ValueExpression() {}

    /** Whether a value of the column's type needs an expression. */
    static boolean isNeeded(Column column) {
        return switch (column) {
            case NullableColumn nullable -> isNeeded(nullable.values());
            case ArrayColumn array -> isNeeded(array.elements());
            case TupleColumn tuple -> tuple.elements().stream().anyMatch(ValueExpression::isNeeded);
            default -> column instanceof UnionColumn || column instanceof JsonColumn;
        };
    }

    /** A constant expression with the value and the type of a row. All of its data is inside string literals. */
    static String of(Column column, int row) {
        return cast(uncast(column, row), column.type());
    }

    private static String uncast(Column column, int row) {
        // A cast would read the text of an instant by rules that the session's settings choose.
        if (!isNeeded(column) && !column.type().contains("DateTime")) return parsed(column, row);
        return switch (column) {
            case NullableColumn nullable -> nullable.isNull(row) ? "NULL" : uncast(nullable.values(), row);
            case LowCardinalityColumn coded ->
                coded.get(row) == null ? "NULL" : uncast(coded.dictionary(), coded.index(row));
            case DateTimeColumn times ->
                "reinterpret(toInt64(" + times.getLong(row) + "), " + Sql.string(times.type()) + ")";
            case MapColumn map ->
                "mapFromArrays(" + array(map.keys(), map.start(row), map.end(row)) + ", "
                        + array(map.values(), map.start(row), map.end(row)) + ")";
            case ArrayColumn array -> array(array.elements(), array.start(row), array.end(row));
            case TupleColumn tuple ->
                tuple.elements().stream().map(element -> of(element, row)).collect(joining(", ", "tuple(", ")"));
            case UnionColumn union -> union.tag(row) == UnionColumn.NULL ? "NULL" : member(union, row);
            case JsonColumn json -> ValueText.element(json, row);
            default -> parsed(column, row);
        };
    }

    /** In an array, the text of every type is read in the same way. */
    private static String parsed(Column column, int row) {
        return cast(Sql.string("[" + ValueText.element(column, row) + "]"), "Array(" + column.type() + ")") + "[1]";
    }

    private static String array(Column elements, int from, int to) {
        // The elements of array() are Nothing, which the server does not cast to a Variant.
        if (from == to) return cast("'[]'", "Array(" + elements.type() + ")");
        return IntStream.range(from, to).mapToObj(i -> of(elements, i)).collect(joining(", ", "array(", ")"));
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
