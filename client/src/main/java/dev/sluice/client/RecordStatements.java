package dev.sluice.client;

import dev.sluice.client.mapping.RecordShape;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Opens inserts of records, and remembers which columns their fields found, to save asking the server each time. What is
 * remembered is never trusted: the server opens every insert with a description of the whole table, and rows follow only
 * if that has not changed. The types always come from the server.
 */
final class RecordStatements {
    private static final int MOST_REMEMBERED = 1000;
    /** A column that the statement names is gone, or the user may no longer write it. */
    private static final List<Integer> SIGNS_OF_CHANGE = List.of(16, 497);

    private record Use(TableName table, RecordShape shape) {}

    private record Known(StatementText statement, String tableColumns) {}

    private final Map<Use, Known> remembered = new ConcurrentHashMap<>();

    GuardedInsert open(InsertTarget target, RecordShape shape) {
        long startNanos = System.nanoTime();
        var use = new Use(target.table(), shape);
        Known known = remembered.get(use);
        if (known != null) {
            GuardedInsert insert = openIfUnchanged(target, known, startNanos);
            if (insert != null) return insert;
            remembered.remove(use);
        }
        List<String> names = target.columnNames(startNanos);
        StatementText statement = target.statement(
                IntStream.of(shape.match(names)).mapToObj(names::get).toList());
        var insert = new GuardedInsert(target, statement, startNanos);
        String tableColumns = insert.tableColumns();
        // The table may have changed between the two statements.
        if (names.equals(namesIn(tableColumns))) {
            if (remembered.size() >= MOST_REMEMBERED) remembered.clear();
            remembered.put(use, new Known(statement, tableColumns));
        }
        return insert;
    }

    private static @Nullable GuardedInsert openIfUnchanged(InsertTarget target, Known known, long startNanos) {
        GuardedInsert insert;
        try {
            insert = new GuardedInsert(target, known.statement, startNanos);
        } catch (ServerException e) {
            if (SIGNS_OF_CHANGE.contains(e.code())) return null;
            throw e;
        }
        if (insert.tableColumns().equals(known.tableColumns)) return insert;
        insert.close();
        return null;
    }

    /** After two lines of heading, each column has a line that starts with its quoted name. */
    private static List<String> namesIn(String tableColumns) {
        return tableColumns
                .lines()
                .filter(line -> line.startsWith("`"))
                .map(line -> SqlToken.scan(line).getFirst().text())
                .toList();
    }
}
