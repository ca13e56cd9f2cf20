package dev.sluice.client;

import java.util.Collection;
import java.util.stream.Stream;

/** What can run statements: the client as a whole, or one session of it. */
public sealed interface Queries permits ClickHouse, Session {
    /** Prepares a statement, which runs when its result is asked for. */
    Query query(String sql);

    /** Runs a statement and drops any rows that it returns. */
    default void execute(String sql) {
        query(sql).execute();
    }

    /** Prepares inserts into {@code table} or {@code database.table}, with options. */
    InsertInto into(String table);

    /** Inserts rows in one block, as {@link InsertInto#insert(Collection)} does. */
    default void insert(String table, Collection<?> rows) {
        into(table).insert(rows);
    }

    /** Inserts any number of rows in bounded memory, as {@link InsertInto#insert(Stream)} does. */
    default void insert(String table, Stream<?> rows) {
        into(table).insert(rows);
    }

    /** Starts a batch of rows that give these columns, or all of the table's if none is named. */
    default Batch batch(String table, String... columns) {
        return into(table).columns(columns).batch();
    }
}
