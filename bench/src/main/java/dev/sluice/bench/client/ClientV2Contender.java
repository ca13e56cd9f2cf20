package dev.sluice.bench.client;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.CompressionMethod;
import com.clickhouse.client.api.data_formats.ClickHouseBinaryFormatReader;
import com.clickhouse.client.api.query.QueryResponse;
import dev.sluice.embedded.Engine;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** The official client: registered beans in, and its binary reader, with reused buffers, out. */
final class ClientV2Contender implements Contender {
    /** The client generates a serializer for a public class with getters. */
    public static final class BetBean {
        private final Bet bet;

        BetBean(Bet bet) {
            this.bet = bet;
        }

        public long getBetId() {
            return bet.betId();
        }

        public long getPlayerId() {
            return bet.playerId();
        }

        public String getGame() {
            return bet.game();
        }

        public String getStatus() {
            return bet.status();
        }

        public BigDecimal getAmount() {
            return bet.amount();
        }

        public String getCurrency() {
            return bet.currency();
        }

        public String getNote() {
            return bet.note();
        }

        public Instant getCreatedAt() {
            return bet.createdAt();
        }
    }

    private final Client client;

    ClientV2Contender(Engine engine) {
        client = new Client.Builder()
                .addEndpoint("http://127.0.0.1:" + engine.httpPort())
                .setUsername("default")
                .setPassword(engine.password())
                .compressionMethod(CompressionMethod.LZ4)
                .compressClientRequest(true)
                .compressServerResponse(true)
                .allowBinaryReaderToReuseBuffers(true)
                .serverSetting("async_insert", "0")
                .build();
    }

    @Override
    public String name() {
        return "client-v2";
    }

    @Override
    public Task inserting(String table, List<Bet> bets) {
        client.register(BetBean.class, client.getTableSchema(table));
        List<BetBean> beans = bets.stream().map(BetBean::new).toList();
        return () -> client.insert(table, beans).get().close();
    }

    @Override
    public void readBets(String sql, Consumer<? super Bet> reader) throws Exception {
        read(
                sql,
                row -> reader.accept(new Bet(
                        row.getLong(1),
                        row.getLong(2),
                        row.getString(3),
                        row.getString(4),
                        row.getBigDecimal(5),
                        row.getString(6),
                        row.getString(7),
                        row.getInstant(8))));
    }

    @Override
    public void readLines(String sql, Consumer<? super LogLine> reader) throws Exception {
        read(sql, row -> reader.accept(new LogLine(row.getString(1), row.getString(2), row.getString(3))));
    }

    @Override
    public long sumColumn(String sql) throws Exception {
        return sumRows(sql, 1);
    }

    @Override
    public long sumRows(String sql, int columns) throws Exception {
        long[] sum = {0};
        read(sql, row -> {
            for (int column = 1; column <= columns; column++) sum[0] += row.getLong(column);
        });
        return sum[0];
    }

    private void read(String sql, Consumer<ClickHouseBinaryFormatReader> reader) throws Exception {
        try (QueryResponse response = client.query(sql).get()) {
            ClickHouseBinaryFormatReader rows = client.newBinaryFormatReader(response);
            while (rows.next() != null) reader.accept(rows);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
