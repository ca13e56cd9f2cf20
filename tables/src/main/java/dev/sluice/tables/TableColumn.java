package dev.sluice.tables;

/**
 * A column of a table.
 *
 * @param kind {@code DEFAULT}, {@code EPHEMERAL}, {@code MATERIALIZED}, {@code ALIAS}, or empty
 * @param expression what the server computes when it is given no value, or empty
 * @param varies whether the expression can give another value for the same row, as {@code now()} does
 */
public record TableColumn(String name, String type, String kind, String expression, boolean varies) {
    /** Whether an insert may give this column a value. */
    public boolean isWritable() {
        return !kind.equals("MATERIALIZED") && !kind.equals("ALIAS");
    }

    /** Whether its values are in the table's parts. */
    public boolean isStored() {
        return !kind.equals("EPHEMERAL") && !kind.equals("ALIAS");
    }

    public boolean isComputed() {
        return !expression.isEmpty();
    }

    /** Whether the expression is the time of the insert, which is the same for all of its rows. */
    public boolean readsOnlyTheClock() {
        return varies
                && !Expressions.readsColumns(expression)
                && Expressions.functions(expression).stream()
                        .allMatch(function ->
                                function.matches("now|now64|current_timestamp|today|yesterday|cast|to[a-z0-9]+"));
    }
}
