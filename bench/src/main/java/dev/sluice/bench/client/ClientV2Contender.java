package dev.sluice.bench.client;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.CompressionMethod;
import com.clickhouse.client.api.data_formats.ClickHouseBinaryFormatReader;
import com.clickhouse.client.api.query.QueryResponse;
import dev.sluice.embedded.Engine;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;

/** The official client: registered beans in, and its binary reader, with reused buffers, out. */
final class ClientV2Contender extends CursorContender<ClickHouseBinaryFormatReader> {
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
    long getLong(ClickHouseBinaryFormatReader row, int column) {
        return row.getLong(column);
    }

    @Override
    String getString(ClickHouseBinaryFormatReader row, int column) {
        return row.getString(column);
    }

    @Override
    BigDecimal getBigDecimal(ClickHouseBinaryFormatReader row, int column) {
        return row.getBigDecimal(column);
    }

    @Override
    Instant getInstant(ClickHouseBinaryFormatReader row, int column) {
        return row.getInstant(column);
    }

    @Override
    void read(String sql, RowReader<ClickHouseBinaryFormatReader> reader) throws Exception {
        try (QueryResponse response = client.query(sql).get()) {
            ClickHouseBinaryFormatReader rows = client.newBinaryFormatReader(response);
            while (rows.next() != null) reader.read(rows);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
