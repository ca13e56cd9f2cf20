package dev.sluice.tables.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.Query;
import dev.sluice.client.Result;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.StringColumn;
import java.io.ByteArrayOutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** One transaction in PostgreSQL. In a dry run it reads, and hands all other statements to a listener. */
final class Transaction {
    private static final int MAX_NAME_BYTES = 63;
    private static final int CHUNK_BYTES = 64 << 10;

    private final Connection connection;
    private final @Nullable Consumer<String> listener;

    Transaction(Connection connection, @Nullable Consumer<String> listener) throws SQLException {
        this.connection = connection;
        this.listener = listener;
        connection.setAutoCommit(false);
        // What is read after the wait for another sync must show that one's work.
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    }

    /** @throws IllegalArgumentException if PostgreSQL would cut the name short */
    static String identifier(String name) {
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES)
            throw new IllegalArgumentException("a name in PostgreSQL has at most 63 bytes, and " + name + " has more");
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    boolean isDryRun() {
        return listener != null;
    }

    /** The rows of a query, as text. NULL is empty. */
    List<List<String>> read(String sql, String... values) throws SQLException {
        try (PreparedStatement statement = prepare(sql, values);
                ResultSet result = statement.executeQuery()) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++)
                    row.add(result.getString(i) == null ? "" : result.getString(i));
                rows.add(row);
            }
            return rows;
        }
    }

    /** Returns how many rows the statement changed. */
    long run(String sql, String... values) throws SQLException {
        if (listener != null) {
            listener.accept(sql);
            return 0;
        }
        try (PreparedStatement statement = prepare(sql, values)) {
            return statement.executeLargeUpdate();
        }
    }

    private PreparedStatement prepare(String sql, String... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) statement.setString(i + 1, values[i]);
        return statement;
    }

    /** Passes on the lines that a query gives, and returns how many there were. */
    long copy(String table, String columns, Query lines) throws SQLException {
        String sql = "COPY " + table + " (" + columns + ") FROM STDIN";
        if (listener != null) return run(sql);
        try (Result result = lines.blocks()) {
            CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
            try {
                for (Block block = result.next(); block != null; block = result.next())
                    send((StringColumn) block.columns().getFirst(), copy);
                return copy.endCopy();
            } catch (RuntimeException e) {
                // A connection that is left in a COPY could not even roll back.
                copy.cancelCopy();
                throw e;
            }
        }
    }

    private static void send(StringColumn lines, CopyIn copy) throws SQLException {
        var chunk = new ByteArrayOutputStream();
        for (int row = 0; row < lines.size(); row++) {
            chunk.writeBytes(lines.getBytes(row));
            if (chunk.size() >= CHUNK_BYTES || row == lines.size() - 1) {
                copy.writeToCopy(chunk.toByteArray(), 0, chunk.size());
                chunk.reset();
            }
        }
    }

    void commit() throws SQLException {
        connection.commit();
    }
}
