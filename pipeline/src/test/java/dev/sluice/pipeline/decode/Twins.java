package dev.sluice.pipeline.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.Source;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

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
                .run(new Lines(lines));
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

    private static final class Lines implements Source {
        private final List<String> lines;
        private volatile List<Checkpoint> saved = List.of();
        private int next;

        Lines(List<String> lines) {
            this.lines = lines;
        }

        @Override
        public List<Checkpoint> checkpoints() {
            return saved;
        }

        @Override
        public void seek(Map<String, Long> offsets) {
            next = offsets.getOrDefault("lines", 0L).intValue();
        }

        @Override
        public Message next(Duration wait) {
            return isExhausted() ? null : message(next++);
        }

        @Override
        public boolean isExhausted() {
            return next == lines.size();
        }

        @Override
        public void reread(Range range, Consumer<Message> reader) {
            for (long offset = range.from(); offset < range.to(); offset++) reader.accept(message((int) offset));
        }

        @Override
        public void save(List<Checkpoint> checkpoints) {
            saved = checkpoints;
        }

        private Message message(int offset) {
            return Message.of("lines", offset, lines.get(offset).getBytes(UTF_8));
        }
    }
}
