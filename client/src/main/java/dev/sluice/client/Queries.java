package dev.sluice.client;

import dev.sluice.client.sql.TableName;
import java.util.Collection;

/** What can run statements: the client as a whole, or one session of it. */
public sealed interface Queries permits ClickHouse, Session {
    /** Prepares a statement, which runs when its result is asked for. */
    Query query(String sql);

    /** Runs a statement and drops any rows that it returns. */
    default void execute(String sql) {
        query(sql).execute();
    }

    /**
     * Inserts records in one block. Each component fills the column of its name, ignoring case and underscores, and the
     * other columns take their defaults.
     *
     * @throws IllegalArgumentException if a value does not fit its column; nothing is then stored
     */
    default <T extends Record> void insert(String table, Collection<T> records) {
        if (!records.isEmpty()) RecordInsert.run(this, TableName.parse(table), records);
    }
}
