package dev.sluice.bench.client;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Result;
import dev.sluice.client.Row;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.IntColumn;
import dev.sluice.embedded.Engine;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Our client, with its defaults. */
final class SluiceContender implements Contender {
    private final ClickHouse db;

    SluiceContender(Engine engine) {
        db = ClickHouse.connect(engine.url() + "?compression=lz4");
    }

    @Override
    public String name() {
        return "Sluice";
    }

    @Override
    public Task inserting(String table, List<Bet> bets) {
        return () -> db.insert(table, bets);
    }

    @Override
    public void readBets(String sql, Consumer<? super Bet> reader) {
        try (Stream<Bet> bets = db.query(sql).stream(Bet.class)) {
            bets.forEach(reader);
        }
    }

    @Override
    public void readLines(String sql, Consumer<? super LogLine> reader) {
        try (Stream<LogLine> lines = db.query(sql).stream(LogLine.class)) {
            lines.forEach(reader);
        }
    }

    @Override
    public long sumColumn(String sql) {
        long sum = 0;
        try (Result result = db.query(sql).blocks()) {
            for (Block block = result.next(); block != null; block = result.next())
                sum += sum((IntColumn) block.columns().getFirst());
        }
        return sum;
    }

    private static long sum(IntColumn column) {
        long sum = 0;
        for (int row = 0; row < column.size(); row++) sum += column.getLong(row);
        return sum;
    }

    @Override
    public long sumRows(String sql, int columns) {
        try (Stream<Row> rows = db.query(sql).rows()) {
            return rows.mapToLong(row -> sum(row, columns)).sum();
        }
    }

    private static long sum(Row row, int columns) {
        long sum = 0;
        for (int column = 0; column < columns; column++) sum += row.getLong(column);
        return sum;
    }

    @Override
    public long one(String sql) {
        return db.query(sql).one(Long.class);
    }

    @Override
    public void close() {
        db.close();
    }
}
