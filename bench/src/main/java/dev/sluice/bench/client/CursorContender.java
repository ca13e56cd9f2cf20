package dev.sluice.bench.client;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * A peer that reads a row at a time, with getters by index from 1. It has two subclasses, so the JIT inlines these calls.
 *
 * @param <R> what stands at the current row
 */
abstract class CursorContender<R> implements Contender {
    interface RowReader<R> {
        void read(R row) throws SQLException;
    }

    abstract void read(String sql, RowReader<R> reader) throws Exception;

    abstract long getLong(R row, int column) throws SQLException;

    abstract String getString(R row, int column) throws SQLException;

    abstract BigDecimal getBigDecimal(R row, int column) throws SQLException;

    abstract Instant getInstant(R row, int column) throws SQLException;

    @Override
    public void readBets(String sql, Consumer<? super Bet> reader) throws Exception {
        read(
                sql,
                row -> reader.accept(new Bet(
                        getLong(row, 1),
                        getLong(row, 2),
                        getString(row, 3),
                        getString(row, 4),
                        getBigDecimal(row, 5),
                        getString(row, 6),
                        getString(row, 7),
                        getInstant(row, 8))));
    }

    @Override
    public void readLines(String sql, Consumer<? super LogLine> reader) throws Exception {
        read(sql, row -> reader.accept(new LogLine(getString(row, 1), getString(row, 2), getString(row, 3))));
    }

    @Override
    public long sumColumn(String sql) throws Exception {
        return sumRows(sql, 1);
    }

    @Override
    public long sumRows(String sql, int columns) throws Exception {
        long[] sum = {0};
        read(sql, row -> {
            for (int column = 1; column <= columns; column++) sum[0] += getLong(row, column);
        });
        return sum[0];
    }
}
