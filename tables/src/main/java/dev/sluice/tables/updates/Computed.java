package dev.sluice.tables.updates;

import dev.sluice.client.Query;
import dev.sluice.client.sql.Sql;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.updates.Exactness.Value;
import java.util.List;
import java.util.function.Function;

/** An expression, in brackets, whose values a column is to get. */
record Computed(TableColumn column, String expression) {
    private static final int SHOWN_CHARACTERS = 80;

    private record Described(String type) {}

    /** @param bytes asked for only so that every cast is made */
    private record Trial(List<String> altered, long bytes) {}

    /**
     * Tries the expression on all rows, and returns the SQL for what is stored.
     *
     * @param rows a FROM and a WHERE
     * @throws IllegalArgumentException if the column cannot hold one of the values exactly
     */
    String checked(Function<String, Query> queries, String rows) {
        String values = "(SELECT " + expression + " AS sluice_value " + rows + ")";
        var given = new Value(
                "sluice_value",
                queries.apply("DESCRIBE " + values).one(Described.class).type());
        Value stored = given.castTo(column.type());
        String kept = Exactness.kept(given, stored);
        Trial trial = queries.apply("""
                SELECT groupArrayIf(1)(ifNull(leftUTF8(toString(sluice_value), %d), 'NULL'), NOT (%s)) AS altered,
                    toInt64(sum(byteSize(%s))) AS bytes FROM %s""".formatted(SHOWN_CHARACTERS, kept, stored.sql(), values))
                .one(Trial.class);
        if (!trial.altered().isEmpty()) {
            throw new IllegalArgumentException("%s cannot hold %s exactly, as it is a %s; round or convert the value"
                    .formatted(column.name(), trial.altered().getFirst(), column.type()));
        }
        if (kept.equals(Exactness.ALWAYS))
            return new Value(expression, given.type()).castTo(column.type()).sql();
        // A row can change after the trial. The lambda gives this second check and the row the same value.
        return "arrayMap(sluice_value -> [%s][1 + throwIf(NOT (%s), %s)], [%s])[1]"
                .formatted(stored.sql(), kept, Sql.string(column.name() + " cannot hold a value exactly"), expression);
    }
}
