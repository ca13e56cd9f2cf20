package dev.sluice.bench.client;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** A client, with LZ4 in both directions, doing each kind of work in the fastest way that it documents. */
interface Contender extends AutoCloseable {
    interface Task {
        void run() throws Exception;
    }

    String name();

    /** Puts the bets into the form that the client takes, and returns their insert. */
    Task inserting(String table, List<Bet> bets);

    void readBets(String sql, Consumer<? super Bet> reader) throws Exception;

    void readLines(String sql, Consumer<? super LogLine> reader) throws Exception;

    /** Adds up a long result of one Int64 column. */
    long sumColumn(String sql) throws Exception;

    /** Adds up a result of Int64 columns, a row at a time. */
    long sumRows(String sql, int columns) throws Exception;

    /** The only value of a result. */
    default long one(String sql) throws Exception {
        return sumRows(sql, 1);
    }

    @Override
    void close() throws SQLException;
}
