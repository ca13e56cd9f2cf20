package dev.sluice.client;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.proof.InsertSettings;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table, and the caller's options for inserts into it. Each statement of an insert is timed from the insert's start. */
record InsertTarget(
        Lender lender,
        TableName table,
        Map<String, Object> settings,
        @Nullable Duration timeout) {
    private record Described(String name) {}

    List<String> columnNames(long startNanos) {
        return query(new StatementText("DESCRIBE TABLE " + table.sql()), startNanos).list(Described.class).stream()
                .map(Described::name)
                .toList();
    }

    /** The statement that takes these columns, or all if none is named. */
    StatementText statement(List<String> columns) {
        String listed =
                columns.isEmpty() ? "" : columns.stream().map(Sql::identifier).collect(joining(", ", " (", ")"));
        return new StatementText("INSERT INTO " + table.sql() + listed + " VALUES");
    }

    /** Opens one try, whose id is its token too. */
    Insert open(StatementText statement, String id, long startNanos) {
        return query(statement, startNanos)
                .quiet()
                .id(id)
                .settings(InsertSettings.of(id))
                .settings(settings)
                .openInsert(SpareBlock.takeSmall());
    }

    boolean isAsync() {
        return settings.containsKey("async_insert");
    }

    private Query query(StatementText text, long startNanos) {
        var query = new Query(lender, text);
        return timeout == null ? query : query.timeout(timeout, startNanos);
    }
}
