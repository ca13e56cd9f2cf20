package dev.sluice.pipeline.format;

import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.pipeline.decode.BadMessageException;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Values whose fields may be any SQL expression, which the server evaluates. */
final class ExpressionSyntax extends ValuesSyntax {
    private static final Pattern CONSTANT = Pattern.compile("(?i)[-+.\\d]+(e[-+]?\\d+)?|null|true|false");
    private static final Pattern RANDOM = Pattern.compile("(?i).*(rand|generate|fuzz).*");
    private static final Pattern NULLABLE = Pattern.compile("(?i).*null.*|case|select");

    private final Literals field = new Literals('\'');
    private final IdentityHashMap<Column, FieldCheck> checks = new IdentityHashMap<>();
    private final Line nullTests = new Line();

    @Override
    Wire wire() {
        return new Wire("Values", "(", ',', ")\n", "NULL", Map.of(FormatDecoding.EXPRESSIONS, 1));
    }

    @Override
    boolean next(Fields row) {
        nullTests.clear();
        return super.next(row);
    }

    @Override
    int endOfField(int from) {
        int to = in.at;
        while (!isAtEndOfField()) {
            if (!in.skip(':')) in.skipValue();
            to = in.at;
        }
        return to;
    }

    /** Any word but a constant counts, since only the server knows what it stands for. */
    @Override
    boolean mayVary(int from, int to) {
        return hasToken(
                from,
                to,
                token -> !isPunctuation(token.charAt(0))
                        && !CONSTANT.matcher(token).matches());
    }

    /** Whether the field, outside its strings, has such a word or sign. */
    private boolean hasToken(int from, int to, Predicate<String> wanted) {
        field.reset(in.bytes, from, to);
        while (field.peek() != Literals.END) {
            int start = field.at;
            if (isPunctuation(in.bytes[start])) field.at++;
            else field.skipValue();
            if (in.bytes[start] != '\'' && wanted.test(text(start, field.at))) return true;
        }
        return false;
    }

    private static boolean isPunctuation(int symbol) {
        return "()[]{},:".indexOf(symbol) >= 0;
    }

    /** Has the server say whether a field gives NULL, which it would otherwise turn into a zero without a word. */
    boolean testForNull(int from, int to, int column) {
        if (hasMap(from, to) || !(mayVary(from, to) || hasToken(from, to, "null"::equalsIgnoreCase))) return false;
        // The test evaluates the field a second time, so its answer might not hold for the value.
        if (hasToken(from, to, RANDOM.asMatchPredicate()) && hasToken(from, to, NULLABLE.asMatchPredicate()))
            throw new BadMessageException("a random value for a column with a default must not be Nullable: "
                    + Excerpt.of(in.bytes, from, to));
        if (nullTests.length() > 0) nullTests.add(',');
        nullTests.add("isNull(");
        nullTests.add(in.bytes, from, to);
        nullTests.add(")*" + (column + 1));
        return true;
    }

    /** Adds the field {@link RowText#NULLS}. */
    void writeNullTests(Line line) {
        line.add(",[");
        line.add(nullTests);
        line.add(']');
    }

    /**
     * Once a column has had an expression, the server takes its later fields for expressions too. As one, a map is an error
     * and a decimal in a tuple is a float. In quotes, they are read as in an insert of their own.
     */
    @Override
    void write(int from, int to, Column column, Line line) {
        if (!isCompoundLiteral(from, to, column)) {
            line.add(in.bytes, from, to);
            return;
        }
        line.add('\'');
        for (int at = from; at < to; at++) {
            if (in.bytes[at] == '\'' || in.bytes[at] == '\\') line.add('\\');
            line.add(in.bytes, at, at + 1);
        }
        line.add('\'');
    }

    private boolean isCompoundLiteral(int from, int to, Column column) {
        if (!(column instanceof ArrayColumn || column instanceof TupleColumn)) return false;
        if (hasMap(from, to)) return true;
        if (!column.type().contains("Tuple(") || !Types.isDeclared(column)) return false;
        field.reset(in.bytes, from, to);
        try {
            checks.computeIfAbsent(column, scratch -> new FieldCheck(scratch, false))
                    .check(field);
            return true;
        } catch (IllegalArgumentException | BadMessageException needsEvaluating) {
            return false;
        }
    }

    private boolean hasMap(int from, int to) {
        return hasToken(from, to, "{"::equals);
    }
}
