package dev.sluice.client;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.column.RecordShape;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** The insert of a collection of records. */
final class RecordInsert {
    private record Described(String name) {}

    private RecordInsert() {}

    static void run(Queries db, TableName table, Collection<? extends Record> records) {
        RecordShape shape = RecordShape.of(records.iterator().next().getClass());
        List<String> columns = db.query("DESCRIBE TABLE " + table.sql()).list(Described.class).stream()
                .map(Described::name)
                .toList();
        String listed = IntStream.of(shape.match(columns))
                .mapToObj(columns::get)
                .map(Sql::identifier)
                .collect(joining(", "));
        Query query = db.query("INSERT INTO " + table.sql() + " (" + listed + ") VALUES")
                // Without a token of its own, an insert that equals an earlier one is dropped as a retry.
                .setting("insert_deduplication_token", UUID.randomUUID().toString())
                .setting("async_insert", 0)
                // With "break", an insert that runs out of time stores nothing and reports success.
                .setting("timeout_overflow_mode", "throw");
        try (Insert insert = query.openInsert()) {
            try {
                for (Record record : records) insert.sample().append(shape.values(record));
            } catch (IllegalArgumentException e) {
                insert.finish(); // With no rows. Closing would cost a session its connection.
                throw e;
            }
            insert.send(insert.sample());
            insert.finish();
        }
    }
}
