package dev.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.client.ClickHouse;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.Summary;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.ReassignedException;
import dev.sluice.pipeline.source.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A pipeline with a consumer of its own, into which a test can put faults. */
final class Worker {
    /** The end of a process: nothing catches it. */
    static final class Crash extends Error {
        private static final long serialVersionUID = 1;
    }

    /** What happens in place of a save. */
    interface Saving {
        void save(Source source, List<Checkpoint> checkpoints) throws IOException;
    }

    private final ClickHouse db;
    private final KafkaOptions options;
    private final CompletableFuture<Summary> result = new CompletableFuture<>();
    private String table = "t";
    private UnaryOperator<Pipeline.Builder> settings = builder -> builder;
    private BatchLimits limits = new BatchLimits(100_000, 1 << 20, Duration.ofMillis(50));
    private Saving saving = Source::save;
    private int share;
    private Pipeline pipeline;

    Worker(String url, KafkaOptions options) {
        db = ClickHouse.connect(url);
        this.options = options;
    }

    static boolean announces(List<Checkpoint> checkpoints) {
        return !checkpoints.getFirst().announcement().isEmpty();
    }

    Worker into(String name) {
        table = name;
        return this;
    }

    Worker with(UnaryOperator<Pipeline.Builder> value) {
        settings = value;
        return this;
    }

    /** Cuts by the number of messages alone. */
    Worker inBatchesOf(int messages) {
        limits = new BatchLimits(messages, 1 << 26, Duration.ofHours(1));
        return this;
    }

    Worker saving(Saving value) {
        saving = value;
        return this;
    }

    Worker crashingBeforeAcknowledging() {
        return saving((source, checkpoints) -> {
            if (!announces(checkpoints)) throw new Crash();
            source.save(checkpoints);
        });
    }

    /** Does nothing unless the group gives it just this many partitions. */
    Worker onlyWithAShareOf(int partitions) {
        share = partitions;
        return this;
    }

    Worker start() {
        pipeline = settings.apply(Pipeline.builder(db, table).batch(limits)).build();
        Thread.ofVirtual().start(() -> {
            try {
                result.complete(run());
            } catch (InterruptedException | RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        });
        return this;
    }

    private Summary run() throws InterruptedException {
        try (var source = KafkaSource.open(options, db, table)) {
            return pipeline.run(new Faulty(source));
        }
    }

    Summary summary() {
        checkAlive();
        return pipeline.summary();
    }

    OptionalLong lag() {
        checkAlive();
        return pipeline.activity().lag();
    }

    void checkAlive() {
        if (result.isDone()) throw new AssertionError("the worker has ended: " + result.join());
    }

    Summary stop() {
        pipeline.stop();
        return result.join();
    }

    /** Waits for the worker to end by itself. */
    Throwable failure() {
        return catchThrowable(() -> result.get(2, TimeUnit.MINUTES)).getCause();
    }

    void awaitCrash() {
        assertThat(failure()).isInstanceOf(Crash.class);
    }

    void abandon() {
        pipeline.stop();
        result.exceptionally(crash -> null)
                .completeOnTimeout(null, 30, TimeUnit.SECONDS)
                .join();
        db.close();
    }

    private final class Faulty implements Source {
        private final Source source;

        Faulty(Source source) {
            this.source = source;
        }

        @Override
        public List<Checkpoint> checkpoints() throws IOException {
            List<Checkpoint> checkpoints = source.checkpoints();
            if (share == 0 || checkpoints.size() == share) return checkpoints;
            LockSupport.parkNanos(50_000_000);
            throw new ReassignedException("not the share that the test wants");
        }

        @Override
        public void seek(Map<String, Long> offsets) throws IOException {
            source.seek(offsets);
        }

        @Override
        public Message next(Duration wait) throws IOException, InterruptedException {
            return source.next(wait);
        }

        @Override
        public boolean isExhausted() {
            return source.isExhausted();
        }

        @Override
        public void reread(Range range, Consumer<Message> reader) throws IOException {
            source.reread(range, reader);
        }

        @Override
        public void save(List<Checkpoint> checkpoints) throws IOException {
            saving.save(source, checkpoints);
        }

        @Override
        public OptionalLong lag() {
            return source.lag();
        }

        @Override
        public void checkAssignment() {
            source.checkAssignment();
        }
    }
}
