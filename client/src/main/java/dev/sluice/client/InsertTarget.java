package dev.sluice.client;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.proof.InsertSettings;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table, and the caller's options for inserts into it. */
record InsertTarget(
        Queries db,
        TableName table,
        Map<String, Object> settings,
        @Nullable Duration timeout) {
    private record Described(String name) {}

    List<String> columnNames() {
        return query("DESCRIBE TABLE " + table.sql()).list(Described.class).stream()
                .map(Described::name)
                .toList();
    }

    /** The statement of one try, whose id is its token too. With no columns named, it takes all. */
    Query statement(List<String> columns, String id) {
        String listed =
                columns.isEmpty() ? "" : columns.stream().map(Sql::identifier).collect(joining(", ", " (", ")"));
        return query("INSERT INTO " + table.sql() + listed + " VALUES")
                .id(id)
                .settings(InsertSettings.of(id))
                .settings(settings);
    }

    boolean isAsync() {
        return settings.containsKey("async_insert");
    }

    private Query query(String sql) {
        return timeout == null ? db.query(sql) : db.query(sql).timeout(timeout);
    }
}
