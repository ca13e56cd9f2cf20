package dev.sluice.bench.client;

import dev.sluice.embedded.Engine;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A JDBC driver on one connection: batches of a prepared statement, and getters by index. */
final class JdbcContender extends CursorContender<ResultSet> {
    private final String name;
    private final Connection connection;

    private JdbcContender(String name, Connection connection) {
        this.name = name;
        this.connection = connection;
    }

    static JdbcContender official(Engine engine) throws SQLException {
        // The driver calls LZ4 for replies "compress", and for requests "decompress".
        Map<String, String> options = Map.of(
                "compress", "true",
                "decompress", "true",
                "compression.method", "LZ4",
                "beta.row_binary_for_simple_insert", "true",
                "client_allow_binary_reader_to_reuse_buffers", "true",
                "clickhouse_setting_async_insert", "0");
        return connect("clickhouse-jdbc", new com.clickhouse.jdbc.Driver(), engine, engine.httpPort(), options);
    }

    /** It speaks the native protocol, and always uses LZ4. */
    static JdbcContender housepower(Engine engine) throws SQLException {
        return connect(
                "housepower", new com.github.housepower.jdbc.ClickHouseDriver(), engine, engine.port(), Map.of());
    }

    private static JdbcContender connect(
            String name, Driver driver, Engine engine, int port, Map<String, String> options) throws SQLException {
        var properties = new Properties();
        properties.putAll(options);
        properties.setProperty("user", "default");
        properties.setProperty("password", engine.password());
        return new JdbcContender(name, driver.connect("jdbc:clickhouse://127.0.0.1:" + port + "/default", properties));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Task inserting(String table, List<Bet> bets) {
        return () -> {
            try (PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)")) {
                for (Bet bet : bets) {
                    insert.setLong(1, bet.betId());
                    insert.setLong(2, bet.playerId());
                    insert.setString(3, bet.game());
                    insert.setString(4, bet.status());
                    insert.setBigDecimal(5, bet.amount());
                    insert.setString(6, bet.currency());
                    insert.setString(7, bet.note());
                    insert.setTimestamp(8, Timestamp.from(bet.createdAt()));
                    insert.addBatch();
                }
                insert.executeBatch();
            }
        };
    }

    @Override
    long getLong(ResultSet row, int column) throws SQLException {
        return row.getLong(column);
    }

    @Override
    String getString(ResultSet row, int column) throws SQLException {
        return row.getString(column);
    }

    @Override
    BigDecimal getBigDecimal(ResultSet row, int column) throws SQLException {
        return row.getBigDecimal(column);
    }

    @Override
    Instant getInstant(ResultSet row, int column) throws SQLException {
        return row.getTimestamp(column).toInstant();
    }

    @Override
    void read(String sql, RowReader<ResultSet> reader) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) reader.read(rows);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
