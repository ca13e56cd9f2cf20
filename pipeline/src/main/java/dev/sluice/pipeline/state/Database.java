package dev.sluice.pipeline.state;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.sqlite.SQLiteConfig;

/** One SQLite connection, used by one thread at a time. A transaction that returns has been synced to disk. */
final class Database implements AutoCloseable {
    interface Work<T> {
        T run() throws SQLException;
    }

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Path file;
    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final ReentrantLock lock = new ReentrantLock(true);

    Database(Path file) throws IOException {
        this.file = file;
        try {
            var config = new SQLiteConfig();
            config.setGetGeneratedKeys(false); // Or each INSERT leaves a query open, which stops a VACUUM.
            connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        } catch (SQLException e) {
            throw failure(e);
        }
        try {
            script(
                    "PRAGMA locking_mode = EXCLUSIVE", // Before any reading, so that the log needs no shared memory.
                    // This takes effect only in a database that is still empty.
                    "PRAGMA page_size = 16384",
                    "PRAGMA journal_mode = WAL",
                    "PRAGMA synchronous = FULL",
                    "PRAGMA fullfsync = ON",
                    "PRAGMA journal_size_limit = 16777216");
        } catch (SQLException e) {
            close();
            throw failure(e);
        }
    }

    <T> T read(Work<T> work) throws IOException {
        lock.lock();
        try {
            return work.run();
        } catch (SQLException e) {
            forgetStatements(e);
            throw failure(e);
        } finally {
            lock.unlock();
        }
    }

    /** The driver closes a statement that failed, and does not say which. */
    private void forgetStatements(SQLException cause) {
        for (PreparedStatement statement : statements.values()) {
            try {
                statement.close();
            } catch (SQLException e) {
                cause.addSuppressed(e);
            }
        }
        statements.clear();
    }

    <T> T transaction(Work<T> work) throws IOException {
        return read(() -> {
            update("BEGIN IMMEDIATE");
            try {
                T result = work.run();
                update("COMMIT");
                return result;
            } catch (SQLException | RuntimeException | Error e) {
                rollBack(e);
                throw e;
            }
        });
    }

    private void rollBack(Throwable cause) {
        try {
            script("ROLLBACK");
        } catch (SQLException e) {
            cause.addSuppressed(e); // After a full disk, SQLite has rolled back by itself.
        }
    }

    /** Runs a statement within {@link #read} or {@link #transaction}, and returns how many rows it changed. */
    int update(String sql, Object... values) throws SQLException {
        PreparedStatement statement = prepare(sql, values);
        int changed = statement.executeUpdate();
        statement.clearParameters(); // It would hold on to a large message.
        return changed;
    }

    <T> List<T> query(String sql, RowReader<T> reader, Object... values) throws SQLException {
        try (ResultSet rows = prepare(sql, values).executeQuery()) {
            List<T> results = new ArrayList<>();
            while (rows.next()) results.add(reader.read(rows));
            return results;
        }
    }

    long number(String sql, Object... values) throws SQLException {
        return query(sql, row -> row.getLong(1), values).getFirst();
    }

    /** Runs statements to their end, whatever they return. */
    void script(String... sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(String.join(";", sql));
        }
    }

    private PreparedStatement prepare(String sql, Object... values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
        return statement;
    }

    private IOException failure(SQLException cause) {
        return new IOException(file + ": " + cause.getMessage(), cause);
    }

    @Override
    public void close() throws IOException {
        read(() -> {
            connection.close();
            return this;
        });
    }
}
