package dev.sluice.tables.rollup;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.sql.Sql;
import dev.sluice.tables.Brackets;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column that a rollup computes for each group, with one of ClickHouse's aggregate functions. */
public final class Measure {
    private static final List<String> FUNCTIONS =
            List.of("count", "sum", "min", "max", "avg", "uniq", "uniqExact", "quantile", "quantileExact");
    private static final Pattern CALL = Pattern.compile("(\\w+) ?(?:\\( ?([01]|[01]?\\.\\d{1,9}) ?\\) ?)?(\\(.*\\))");

    private final String name;
    private final String function;
    private final String level;
    private final String argument;

    /**
     * Reads a call such as {@code count()}, {@code sum(amount)} or {@code quantile(0.95)(amount)}.
     *
     * @throws IllegalArgumentException if it is anything else
     */
    public Measure(String name, String call) {
        this.name = Clauses.name(name);
        Matcher parts = CALL.matcher(Clauses.expression(call));
        if (!parts.matches()) throw unknown(call);
        function = FUNCTIONS.stream()
                .filter(requireNonNull(parts.group(1))::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> unknown(call));
        List<String> arguments = Brackets.items(requireNonNull(parts.group(3)));
        if (arguments.size() != 1) throw unknown(call);
        argument = arguments.getFirst().equals("*") ? "" : arguments.getFirst();
        BigDecimal given = parts.group(2) == null ? null : new BigDecimal(parts.group(2));
        if ((argument.isEmpty() && !function.equals("count"))
                || function.startsWith("quantile") != (given != null)
                || (given != null && given.compareTo(BigDecimal.ONE) > 0)) throw unknown(call);
        // The server takes 1 and 1.0 for different levels when it merges states.
        level = given == null
                ? ""
                : "(" + given.setScale(Math.max(1, given.scale())).toPlainString() + ")";
    }

    private static IllegalArgumentException unknown(String call) {
        return new IllegalArgumentException(
                Sql.string(call) + " is not a measure: write count(), or sum, min, max, avg,"
                        + " uniq, uniqExact, quantile(0.95) or quantileExact(0.95) of one expression, as in sum(amount)");
    }

    public String name() {
        return name;
    }

    String function() {
        return function;
    }

    /** Whether the value is a number of rows or of different values. */
    public boolean counts() {
        return function.equals("count") || function.startsWith("uniq");
    }

    boolean adds() {
        return function.equals("sum") || function.equals("avg");
    }

    /** Empty for {@code count()}. */
    String argument() {
        return argument;
    }

    /** The call on another argument, with a combinator such as {@code State} or {@code Merge}, or none. */
    String call(String combinator, String of) {
        return function + combinator + level + "(" + of + ")";
    }

    /** The call, as the constructor reads it. */
    public String call() {
        return call("", argument);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Measure measure && name.equals(measure.name) && call().equals(measure.call());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return name + "=" + call();
    }
}
