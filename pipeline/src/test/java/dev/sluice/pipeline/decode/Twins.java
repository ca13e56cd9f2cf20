package dev.sluice.pipeline.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.source.Message;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Two tables with the same columns: {@code ours} for a pipeline, and {@code theirs} for the server's JSONEachRow. */
final class Twins implements AutoCloseable {
    final ClickHouse db;

    /** The tables also get the key {@code id}. */
    Twins(TestDatabase database, String columns) {
        db = ClickHouse.connect(database.url());
        for (String table : List.of("ours", "theirs")) {
            db.query("CREATE TABLE " + table + " (id UInt32, " + columns
                            + ") ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 1000")
                    .setting("allow_suspicious_low_cardinality_types", 1)
                    .setting("allow_suspicious_variant_types", 1)
                    .setting("allow_suspicious_fixed_string_types", 1)
                    .execute();
        }
    }

    void loadOurs(List<String> lines, int batchRows) throws InterruptedException {
        Pipeline.builder(db, "ours")
                .batch(new BatchLimits(batchRows, 64 << 20, Duration.ofMinutes(1)))
                .giveUpAfter(Duration.ofSeconds(5))
                .build()
                .run(new FixedSource(IntStream.range(0, lines.size())
                        .mapToObj(i -> Message.of("lines", i, lines.get(i).getBytes(UTF_8)))
                        .toList()));
    }

    void loadTheirs(List<String> lines, Map<String, ?> settings) {
        db.query("INSERT INTO theirs FORMAT JSONEachRow " + String.join("\n", lines))
                .settings(settings)
                .setting("async_insert", 0)
                .execute();
    }

    /** Each row's values, as the server writes them. */
    List<String> rows(String table, String columns) {
        return db.query("SELECT toString(tuple(" + columns + ")) FROM " + table + " ORDER BY id")
                .list(String.class);
    }

    List<String> deadLetterReasons() {
        return db.query("SELECT reason FROM sluice_dead_letters").list(String.class);
    }

    @Override
    public void close() {
        db.close();
    }
}
