package dev.sluice.tables.rollup;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import dev.sluice.tables.Brackets;
import dev.sluice.tables.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The queries that compute a rollup from its source. The declared expressions stand in an inner query, under names of
 * their own. Otherwise a rollup's column that is named like one of the source would take its place in them.
 */
final class Aggregation {
    private static final Pattern WIDE_INTEGER = Pattern.compile("\\b(U?Int)(64|128)\\b");
    private static final Pattern WIDE_DECIMAL = Pattern.compile("\\bDecimal\\((19|2\\d|3[0-8]), (\\d+)\\)");

    /** A row of DESCRIBE. */
    record Typed(String name, String type) {}

    private final Site site;
    private final Rollup rollup;
    private final List<String> partitionKey;
    private final List<String> argumentTypes;

    Aggregation(Site site, Rollup rollup, Table source) {
        this.site = site;
        this.rollup = rollup;
        partitionKey = parts(source.partitionKey());
        List<String> arguments = rollup.measures().stream()
                .map(measure -> measure.argument().isEmpty() ? "1" : measure.argument())
                .toList();
        argumentTypes = describe("SELECT " + named(arguments, "_value") + " FROM "
                        + source.name().sql())
                .stream()
                .map(Typed::type)
                .toList();
    }

    private static List<String> parts(String key) {
        List<String> items = Brackets.items(key.replaceFirst("^tuple(?=\\()", ""));
        return (items.isEmpty() ? List.of(key) : items)
                .stream().filter(item -> !item.isEmpty()).toList();
    }

    /** The columns of the rollup's table. */
    List<Typed> columns() {
        return describe(feed(""));
    }

    private List<Typed> describe(String select) {
        return site.read("DESCRIBE (" + select + ")").list(Typed.class);
    }

    /** The query of the materialized view. */
    String feed(String condition) {
        return states(rollup.source().sql(), condition);
    }

    /** The rows of the rollup's table, for those of the source that meet the condition. */
    String states(String condition) {
        return states(site.rowsOf(rollup.source()), condition);
    }

    private String states(String from, String condition) {
        List<String> columns = new ArrayList<>();
        for (int i = 0; i < rollup.keys().size(); i++)
            columns.add(
                    "_key" + i + " AS " + Sql.identifier(rollup.keys().get(i).name()));
        for (int i = 0; i < rollup.measures().size(); i++)
            columns.add(call(i, "State") + " AS "
                    + Sql.identifier(rollup.measures().get(i).name()));
        String parts = names("_part", partitionKey.size());
        columns.add((parts.isEmpty() ? "'all'" : "partitionId(" + parts + ")") + " AS " + StoredRollup.PARTITION);
        columns.add("countState() AS " + StoredRollup.ROWS);
        return "SELECT %s FROM (%s) GROUP BY %s"
                .formatted(
                        String.join(", ", columns),
                        rows(from, "", condition),
                        keys() + (parts.isEmpty() ? "" : ", " + parts));
    }

    /** The inner query. It gives {@link #keys}, what {@link #call} reads, and any further columns. */
    String rows(String from, String further, String condition) {
        List<String> arguments = IntStream.range(0, rollup.measures().size())
                .mapToObj(this::argument)
                .toList();
        String columns = List.of(
                        named(rollup.keys().stream().map(Key::expression).toList(), "_key"),
                        named(arguments, "_value"),
                        named(partitionKey, "_part"),
                        further)
                .stream()
                .filter(list -> !list.isEmpty())
                .collect(joining(", "));
        return "SELECT " + columns + " FROM " + from + (condition.isEmpty() ? "" : " WHERE " + condition);
    }

    String keys() {
        return names("_key", rollup.keys().size());
    }

    /** A measure's function, over the inner query. */
    String call(int index, String combinator) {
        Measure measure = rollup.measures().get(index);
        return measure.call(combinator, measure.argument().isEmpty() ? "" : "_value" + index);
    }

    /** For each measure. */
    List<String> argumentTypes() {
        return argumentTypes;
    }

    boolean readsFloats(int index) {
        return argumentTypes.get(index).contains("Float");
    }

    /** ClickHouse adds in the argument's own width from 64 bits on, and wraps around without a word. */
    private String argument(int index) {
        Measure measure = rollup.measures().get(index);
        String argument = measure.argument();
        if (!measure.adds()) return argument;
        Matcher integer = WIDE_INTEGER.matcher(argumentTypes.get(index));
        if (integer.find())
            return "to%s%d(%s)".formatted(integer.group(1), 2 * Integer.parseInt(integer.group(2)), argument);
        Matcher decimal = WIDE_DECIMAL.matcher(argumentTypes.get(index));
        return decimal.find() ? "toDecimal256(%s, %s)".formatted(argument, decimal.group(2)) : argument;
    }

    /** Leaves out the empty ones. */
    private static String named(List<String> expressions, String prefix) {
        return IntStream.range(0, expressions.size())
                .filter(i -> !expressions.get(i).isEmpty())
                .mapToObj(i -> expressions.get(i) + " AS " + prefix + i)
                .collect(joining(", "));
    }

    private static String names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).collect(joining(", "));
    }

    static String inPartition(String id) {
        return "_partition_id = " + Sql.string(id);
    }
}
