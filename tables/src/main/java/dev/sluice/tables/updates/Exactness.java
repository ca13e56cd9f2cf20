package dev.sluice.tables.updates;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.tables.Brackets;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the condition that a cast has kept a value. ClickHouse's casts wrap, clamp and cut off without a word. */
final class Exactness {
    static final String ALWAYS = "1";

    private static final String NUMBER = "U?Int\\d+|B?Float\\d+|Decimal|Bool";
    private static final String TIME = "Date|Date32|DateTime|DateTime64";

    /** An expression, and its type. */
    record Value(String sql, String type) {
        boolean is(String families) {
            return type.split("\\(", 2)[0].matches(families);
        }

        List<String> arguments() {
            return Brackets.items(type.substring(type.indexOf('(')));
        }

        Value castTo(String other) {
            return new Value("CAST(%s, %s)".formatted(sql, Sql.string(other)), other);
        }

        Value unwrapped() {
            return is("LowCardinality|SimpleAggregateFunction")
                    ? new Value(sql, arguments().getLast()).unwrapped()
                    : this;
        }

        Value notNull() {
            return is("Nullable") ? inner("assumeNotNull(%s)", 0) : this;
        }

        /** What a function gets out of it, which has the type of this argument. */
        Value inner(String call, int argument) {
            String inner = arguments().get(argument);
            List<SqlToken> tokens = SqlToken.scan(inner);
            boolean named = tokens.size() > 1 && tokens.get(1).isName();
            return new Value(
                    call.formatted(sql), named ? inner.substring(tokens.get(1).start()) : inner);
        }

        Value array(String function, int argument) {
            return new Value(function + "(" + sql + ")", "Array(" + arguments().get(argument) + ")");
        }
    }

    private Exactness() {}

    static String kept(Value given, Value stored) {
        Value from = given.unwrapped();
        Value to = stored.unwrapped();
        // Arithmetic can give a decimal more digits than its type has.
        if (from.is("Nothing") || (from.type.equals(to.type) && !to.type.contains("Decimal"))) return ALWAYS;
        if (from.is("Nullable") || to.is("Nullable"))
            return "if(isNull(%s), isNull(%s), isNotNull(%2$s) AND %s)"
                    .formatted(from.sql, to.sql, kept(from.notNull(), to.notNull()));
        if (from.is("Array") && to.is("Array")) return elementsKept(from, to);
        if (from.is("Map") && to.is("Map"))
            return kept(from.array("mapKeys", 0), to.array("mapKeys", 0)) + " AND "
                    + kept(from.array("mapValues", 1), to.array("mapValues", 1));
        if (from.is("Tuple") && to.is("Tuple")) return fieldsKept(from, to);
        String kept = scalarKept(from, to);
        return to.is("Decimal")
                ? "%s AND NOT isDecimalOverflow(%s, %s)"
                        .formatted(kept, to.sql, to.arguments().getFirst())
                : kept;
    }

    private static String elementsKept(Value from, Value to) {
        // The type is shorter at each depth, so nested lambdas get names of their own.
        var given = new Value("given" + from.type.length(), from.arguments().getFirst());
        var stored = new Value("stored" + from.type.length(), to.arguments().getFirst());
        String each = kept(given, stored);
        return each.equals(ALWAYS)
                ? ALWAYS
                : "arrayAll((%s, %s) -> %s, %s, %s)".formatted(given.sql, stored.sql, each, from.sql, to.sql);
    }

    private static String fieldsKept(Value from, Value to) {
        if (from.arguments().size() != to.arguments().size()) return "0";
        return IntStream.range(0, from.arguments().size())
                .mapToObj(i -> {
                    String field = "tupleElement(%s, " + (i + 1) + ")";
                    return kept(from.inner(field, i), to.inner(field, i));
                })
                .collect(joining(" AND "));
    }

    private static String scalarKept(Value from, Value to) {
        // These casts keep everything, or throw.
        if (to.is("String|Dynamic") || (from.is("String") && to.is("FixedString|IPv6"))) return ALWAYS;
        if (from.is("String") && to.is("UUID")) return "lower(%s) = toString(%s)".formatted(from.sql, to.sql);
        if (from.is("String") && to.is(NUMBER + "|" + TIME + "|Time|Time64"))
            return plainText(from) + " = " + plainText(to);
        String equal = from.sql + " = " + to.sql;
        String returns = from.sql + " = " + to.castTo(from.type).sql;
        if (from.is("B?Float\\d+") && to.is("B?Float\\d+")) return "(%s OR isNaN(%s))".formatted(equal, from.sql);
        if (from.is("Decimal") && to.is("B?Float\\d+")) return returns;
        if (from.is(NUMBER) && to.is(NUMBER)) return equal;
        if (from.is(TIME) && to.is(TIME)) return returns;
        // A number that wraps into another sign would wrap back.
        if (from.is(NUMBER) || to.is(NUMBER))
            return "%s AND (toInt64(%s) < 0) = (toInt64(%s) < 0)".formatted(returns, from.sql, to.sql);
        return "ifNull(toString(%s) = toString(%s), isNull(%1$s) AND isNull(%2$s))".formatted(from.sql, to.sql);
    }

    /** A number or a time, without the zeros that say nothing. */
    private static String plainText(Value value) {
        return "replaceRegexpOne(replaceRegexpOne(replaceOne(toString(%s), 'T', ' '), %s, %s), %s, '')"
                .formatted(
                        value.sql, Sql.string("(\\.\\d*?)0+$"), Sql.string("\\1"), Sql.string("( 00:00:00\\.?|\\.)$"));
    }
}
