package dev.sluice.tables.rollup;

/**
 * A column that a rollup groups by.
 *
 * @param expression SQL over the source's columns
 */
public record Key(String name, String expression) {
    /** @throws IllegalArgumentException if the name cannot be used, or the SQL is more than an expression */
    public Key {
        name = Clauses.name(name);
        expression = Clauses.expression(expression);
    }
}
