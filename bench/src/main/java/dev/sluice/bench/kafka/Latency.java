package dev.sluice.bench.kafka;

import dev.sluice.app.demo.Bets;
import dev.sluice.bench.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The time from a record's {@code send} to the end of the insert that stores it, at a steady rate. */
final class Latency {
    private static final int ROWS_PER_SECOND = 100_000;
    private static final int WARM_UP_SECONDS = 6;
    private static final int SECONDS = 15;

    private static final String QUANTILES = """
            SELECT arrayJoin(quantilesExact(0.5, 0.99, 1)(toUnixTimestamp64Milli(ended) - produced)) FROM t JOIN (
                SELECT toUInt64(extract(Settings['insert_deduplication_token'], '^sluice-([0-9]+)')) AS marker,
                    event_time_microseconds AS ended
                FROM system.query_log WHERE type = 'QueryFinish' AND query_kind = 'Insert' AND has(tables, 'default.t')
            ) AS inserts ON _sluice_batch = marker
            WHERE bet_id >= {first:UInt64}""";

    private Latency() {}

    static void report(Stage stage, String topic, String wait)
            throws IOException, InterruptedException, ExecutionException {
        stage.db.execute("CREATE TABLE t (" + Bets.COLUMNS + ", produced Int64) ENGINE = MergeTree " + Bets.LAYOUT);
        long rows = (long) ROWS_PER_SECOND * (WARM_UP_SECONDS + SECONDS);
        try (var producer = stage.producer(topic, Duration.ofMillis(5));
                var sluice = stage.sluice(
                        topic, "columns: { produced: { from: timestamp } }\n    batch: { wait: " + wait + " }")) {
            produce(producer, topic, rows);
            while (stage.db.query("SELECT count() FROM t").one(Long.class) < rows && sluice.cpu() > 0)
                Thread.sleep(100);
        }
        stage.db.execute("SYSTEM FLUSH LOGS query_log");
        List<Long> millis = stage.db
                .query(QUANTILES)
                .param("first", Bets.FIRST_ID + ROWS_PER_SECOND * WARM_UP_SECONDS)
                .list(Long.class);
        stage.db.execute("DROP TABLE t SYNC");
        System.out.printf(
                "From produce to visible at %,d rows/s, with a wait of %s: median %d ms, 99%% %d ms, longest %d ms%n",
                ROWS_PER_SECOND, wait, millis.get(0), millis.get(1), millis.get(2));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The rows are counted in the table.
    private static void produce(KafkaProducer<byte[], byte[]> producer, String topic, long rows) {
        Supplier<byte[]> messages = Workload.BETS.messages();
        long start = System.nanoTime();
        for (long row = 0; row < rows; row++) {
            if (row % 100 == 0)
                LockSupport.parkNanos(start + row * (1_000_000_000 / ROWS_PER_SECOND) - System.nanoTime());
            producer.send(new ProducerRecord<>(topic, messages.get()));
        }
    }
}
