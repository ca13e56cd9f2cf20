package dev.sluice.tables.review;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.tables.EngineClause;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Finds a SELECT's reads of an aggregating table that give a row for each part, and so look right only after merges. */
final class StateReads {
    private StateReads() {}

    /**
     * The columns that the results read without merging them.
     *
     * @param merged whether the statement reads with FINAL
     */
    static List<TableColumn> unmerged(List<Tree> results, Table table, boolean merged) {
        return table.columns().stream()
                .filter(column -> isState(column) || (isPartial(column) && !merged))
                .filter(column -> results.stream()
                        .anyMatch(result -> !isShadowed(column, result, results) && reads(result, column, merged)))
                .toList();
    }

    /** In {@code sumMerge(total) AS total, total / 2}, the second result reads the first. */
    private static boolean isShadowed(TableColumn column, Tree result, List<Tree> results) {
        return !result.alias().equals(column.name())
                && results.stream().anyMatch(other -> other.alias().equals(column.name()));
    }

    private static boolean reads(Tree node, TableColumn column, boolean merged) {
        if (node.is("Subquery") || (node.is("Function") && merges(node.name(), column, merged))) return false;
        if (node.is("Asterisk") || node.is("QualifiedAsterisk"))
            return node.nodes().noneMatch(part -> names(part, column));
        return names(node, column) || node.children().stream().anyMatch(child -> reads(child, column, merged));
    }

    private static boolean names(Tree node, TableColumn column) {
        return node.is("Identifier")
                && (node.name().equals(column.name()) || node.name().endsWith("." + column.name()));
    }

    private static boolean merges(String function, TableColumn column, boolean merged) {
        if (function.equalsIgnoreCase("count")) return true;
        if (isState(column)) return function.contains("Merge") || (merged && function.equals("finalizeAggregation"));
        return function.toLowerCase(Locale.ROOT).startsWith(function(column).toLowerCase(Locale.ROOT));
    }

    /** A query that reads these columns rightly. */
    static String example(Table table, List<TableColumn> columns) {
        List<String> results = new ArrayList<>();
        if (!table.sortingKey().isEmpty()) results.add(table.sortingKey());
        for (TableColumn column : columns) {
            String function = function(column);
            int name = SqlToken.scan(function).getFirst().end();
            results.add("%s%s%s(%s)"
                    .formatted(
                            function.substring(0, name),
                            isState(column) ? "Merge" : "",
                            function.substring(name),
                            Sql.identifier(column.name())));
        }
        return "SELECT %s FROM %s GROUP BY ALL"
                .formatted(String.join(", ", results), table.name().sql());
    }

    /** With its parameters. The number of the state's format may come before it. */
    private static String function(TableColumn column) {
        List<String> arguments = EngineClause.arguments(column.type());
        return arguments.get(arguments.getFirst().matches("\\d+") ? 1 : 0);
    }

    private static boolean isState(TableColumn column) {
        return column.type().startsWith("AggregateFunction(");
    }

    private static boolean isPartial(TableColumn column) {
        return column.type().startsWith("SimpleAggregateFunction(");
    }
}
