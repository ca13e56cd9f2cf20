package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.ClickHouseExtension;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Source;
import dev.sluice.tables.Doctor;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** A database of its own on the real engine, and the steps that the tests of whole pipelines share. */
@ExtendWith(ClickHouseExtension.class)
abstract class OnServer {
    static final String PARTITIONED = "(id UInt32, p UInt32) ENGINE = MergeTree PARTITION BY p ORDER BY id";

    ClickHouse db;
    Engine engine;
    TestDatabase database;

    @BeforeEach
    void connect(Engine sharedEngine, TestDatabase fresh) throws InterruptedException {
        engine = sharedEngine;
        database = fresh;
        db = ClickHouse.connect(fresh.url());
        // In a server's first second, its uptime cannot tell it from the next one.
        while (number("SELECT uptime()") < 2) Thread.sleep(100);
    }

    @AfterEach
    void disconnect() {
        db.close();
    }

    /** Creates the table t, with the marker and a window. */
    void createSafe(String definition) {
        db.execute("CREATE TABLE t " + definition);
        fix();
    }

    void createWithWindowOnly(String definition) {
        db.execute("CREATE TABLE t " + definition + " SETTINGS non_replicated_deduplication_window = 100");
    }

    void fix() {
        var doctor = new Doctor(db);
        doctor.examine(List.of(TableName.parse("t"))).forEach(doctor::fix);
    }

    Pipeline.Builder pipeline() {
        return pipeline(db);
    }

    static Pipeline.Builder pipeline(ClickHouse client) {
        return Pipeline.builder(client, "t").giveUpAfter(Duration.ofSeconds(60));
    }

    Summary load(Source source) throws InterruptedException {
        return pipeline().build().run(source);
    }

    static CompletableFuture<Summary> start(Pipeline pipeline, Source source) {
        var result = new CompletableFuture<Summary>();
        Thread.ofVirtual().start(() -> {
            try {
                result.complete(pipeline.run(source));
            } catch (InterruptedException | RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    /** Messages with the ids from 0, spread over some table partitions. */
    static List<String> rows(int count, int partitions) {
        return IntStream.range(0, count)
                .mapToObj(id -> "{\"id\":" + id + ",\"p\":" + id % partitions + "}")
                .toList();
    }

    /** Leaves a batch that is stored but not acknowledged, and that the query log knows nothing of. */
    void crashAfterLanding(Source source) {
        crash(source, false);
        forgetQueryLog();
    }

    /** Runs a worker that dies just after its first announcement, or else just before its first acknowledgement. */
    void crash(Source source, boolean afterAnnouncing) {
        assertThatThrownBy(() -> load(new HookedSource(source) {
                    @Override
                    public void save(List<Checkpoint> checkpoints) throws IOException {
                        if (checkpoints.getFirst().announcement().isEmpty()) throw new Crash();
                        super.save(checkpoints);
                        if (afterAnnouncing) throw new Crash();
                    }
                }))
                .isInstanceOf(Crash.class);
    }

    void crashWhenTheFirstTryHasFailed(ListSource source) {
        var dying = new HookedSource(source) {
            @Override
            public void save(List<Checkpoint> checkpoints) throws IOException {
                if (!source.checkpoints().isEmpty()) throw new Crash();
                super.save(checkpoints);
            }
        };
        assertThatThrownBy(() -> load(dying)).isInstanceOf(Crash.class);
    }

    void forgetQueryLog() {
        db.execute("SYSTEM FLUSH LOGS query_log");
        db.execute("TRUNCATE TABLE system.query_log");
    }

    long number(String sql) {
        return db.query(sql).one(Long.class);
    }

    List<Integer> ids() {
        return db.query("SELECT id FROM t ORDER BY id").list(Integer.class);
    }

    static List<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    List<DeadLetter> deadLetters() {
        return DeadLetters.newest(db, 100_000, 1000);
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        for (int waited = 0; !condition.getAsBoolean(); waited += 10) {
            assertThat(waited).as("milliseconds waited").isLessThan(60_000);
            Thread.sleep(10);
        }
    }

    static String awaitPause(Pipeline pipeline) throws InterruptedException {
        await(() -> pipeline.summary().pausedBecause() != null);
        return pipeline.summary().pausedBecause();
    }
}
