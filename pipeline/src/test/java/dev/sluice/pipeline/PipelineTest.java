package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.Sql;
import dev.sluice.embedded.Engine;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.source.Source;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pipelines on a healthy server. */
class PipelineTest extends OnServer {
    record Bet(long betId, BigDecimal amount, Instant placedAt, String note) {}

    @Test
    void aCustomSourceFeedsATypedMapper() throws InterruptedException {
        createSafe(
                "(bet_id UInt64, amount Decimal(9, 2), placed_at DateTime, note String DEFAULT 'none') ENGINE = MergeTree ORDER BY bet_id");
        var source = new ListSource();
        source.add(3, List.of("1;5.25;vip", "2;7", "three;1", "4;0.001"));
        Decoding decoding = Decoding.records(Bet.class, message -> {
            String[] fields = message.text().split(";", -1);
            return new Bet(
                    Long.parseLong(fields[0]),
                    new BigDecimal(fields[1]),
                    Instant.EPOCH,
                    fields.length > 2 ? fields[2] : null);
        });

        Summary summary = pipeline().decoding(decoding).build().run(source);

        assertThat(db.query("SELECT * FROM t ORDER BY bet_id").list(Bet.class))
                .containsExactly(
                        new Bet(1, new BigDecimal("5.25"), Instant.EPOCH, "vip"),
                        new Bet(2, new BigDecimal("7.00"), Instant.EPOCH, "none"));
        assertThat(deadLetters()).extracting(DeadLetter::position).containsExactlyInAnyOrder("p2@2", "p0@3");
        assertThat(summary.batches()).as("one insert for all source partitions").isOne();
        assertThat(pipeline().decoding(decoding).build().run(source).rows()).isZero();
    }

    @Test
    void anInstantIsKeptWhateverTheServersZone(@TempDir Path dir) throws InterruptedException {
        try (Engine tokyo = Engine.builder(dir).timeZone("Asia/Tokyo").start();
                ClickHouse there = ClickHouse.connect(tokyo.url())) {
            there.execute(
                    "CREATE TABLE t (at DateTime64(6)) ENGINE = MergeTree ORDER BY at SETTINGS non_replicated_deduplication_window = 9");
            pipeline(there)
                    .build()
                    .run(ListSource.of(
                            "{\"at\":\"2025-03-01T10:00:00.123456Z\"}", "{\"at\":\"2025-03-01 19:00:00.123456\"}"));
            Instant expected = Instant.parse("2025-03-01T10:00:00.123456Z");
            assertThat(there.query("SELECT at FROM t").list(Instant.class)).containsExactly(expected, expected);
        }
    }

    @Test
    void absentTakesTheDefaultAndZeroStaysZero() throws InterruptedException {
        createSafe("(s String, n UInt64 DEFAULT length(s)) ENGINE = MergeTree ORDER BY tuple()");
        load(ListSource.of("{\"s\":\"abc\"}", "{\"s\":\"abc\",\"n\":0}"));
        assertThat(db.query("SELECT n FROM t").list(Long.class)).containsExactly(3L, 0L);
    }

    @Test
    void aFieldFindsItsColumnIgnoringCaseAndUnderscores() throws InterruptedException {
        createSafe("(bet_id UInt64, amount UInt8) ENGINE = MergeTree ORDER BY bet_id");
        Summary summary = load(ListSource.of("{\"betId\":1,\"amount\":5,\"extra\":true}"));
        assertThat(number("SELECT bet_id FROM t")).isOne();
        assertThat(summary.unknownFields()).containsOnly(entry("extra", 1L));
    }

    @Test
    void aNewColumnGetsItsFieldWithNoRestart() throws InterruptedException {
        createSafe(PARTITIONED);
        var source = ListSource.of("{\"id\":0}");
        source.setEndless(true);
        Pipeline pipeline = pipeline()
                .batch(new BatchLimits(100, 1 << 20, Duration.ofMillis(10)))
                .build();
        CompletableFuture<Summary> running = start(pipeline, source);
        await(() -> pipeline.summary().rows() == 1);

        db.execute("ALTER TABLE t ADD COLUMN country String DEFAULT 'unknown'");
        source.add(1, List.of("{\"id\":1,\"country\":\"MT\"}"));
        await(() -> pipeline.summary().rows() == 2);
        pipeline.stop();

        assertThat(running.join().unknownFields()).isEmpty();
        assertThat(db.query("SELECT country FROM t ORDER BY id").list(String.class))
                .containsExactly("unknown", "MT");
    }

    @Test
    void everyRowThatBreaksAConstraintIsADeadLetterAfterFewInserts() throws InterruptedException {
        createSafe(
                "(id UInt32, p UInt32, twice UInt32 MATERIALIZED id * 2, CONSTRAINT `a, b` CHECK twice % 20 != 0, `n.a` Array(UInt32) DEFAULT [id], CONSTRAINT small CHECK n.a[1] < 990) ENGINE = MergeTree PARTITION BY p ORDER BY id");

        Summary summary = load(ListSource.of(rows(1000, 3)));

        assertThat(ids())
                .isEqualTo(upTo(990).stream().filter(id -> id % 10 != 0).toList());
        assertThat(deadLetters())
                .hasSize(109)
                .noneMatch(DeadLetter::unsure)
                .allMatch(letter -> letter.reason().contains("constraint"));
        assertThat(summary.rows()).isEqualTo(891);
        db.execute("SYSTEM FLUSH LOGS query_log");
        assertThat(
                        number(
                                "SELECT count() FROM system.query_log WHERE exception_code = 469 AND current_database = currentDatabase()"))
                .isOne();
    }

    @Test
    void aRowOnWhichAnExpressionThrowsIsADeadLetter() throws InterruptedException {
        createSafe(
                "(id UInt32, text String, parsed UInt32 MATERIALIZED toUInt32(text)) ENGINE = MergeTree ORDER BY id");
        db.execute("CREATE MATERIALIZED VIEW v ENGINE = MergeTree ORDER BY id AS SELECT id FROM t");
        fix();
        String posingAsAView = "while pushing to view";

        load(ListSource.of(upTo(50).stream()
                .map(id ->
                        "{\"id\":%d,\"text\":\"%s\"}".formatted(id, id == 7 ? "seven" : id == 30 ? posingAsAView : "1"))
                .toList()));

        assertThat(ids()).hasSize(48).doesNotContain(7, 30).doesNotHaveDuplicates();
        assertThat(number("SELECT count() FROM v")).isEqualTo(48);
        assertThat(deadLetters())
                .hasSize(2)
                .noneMatch(DeadLetter::unsure)
                .anyMatch(letter -> letter.reason().contains("'seven'"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        a Nullable(Int32), CONSTRAINT c CHECK a >= 0)         ENGINE = MergeTree                         | 1            | null
        a Int32, CONSTRAINT c CHECK intDiv(10, a) IN [5, 10]) ENGINE = MergeTree                         | 1            | 0
        a String, CONSTRAINT c CHECK toInt32(a) > 0)          ENGINE = MergeTree                         | "1"          | "x"
        a String, CONSTRAINT c CHECK a = 'a, b)')             ENGINE = SummingMergeTree                  | "a, b)"      | "while pushing to view"
        a String) ENGINE = MergeTree PARTITION BY toYYYYMM(toDate(a))                                    | "2025-01-01" | "x"
        a Int8)   ENGINE = CollapsingMergeTree(a)                                                        | 1            | null
        a UInt8)  ENGINE = ReplacingMergeTree(id, a)                                                     | 0            | 2
        """)
    void oneRowThatTheTableRefusesHoldsUpNoOther(String definition, String good, String bad)
            throws InterruptedException {
        createSafe("(id UInt32, " + definition + " ORDER BY id");
        load(ListSource.of(upTo(5).stream()
                .map(id -> "{\"id\":" + id + ",\"a\":" + (id == 3 ? bad : good) + "}")
                .toList()));
        assertThat(ids()).containsExactly(0, 1, 2, 4);
        assertThat(deadLetters()).singleElement().matches(letter -> !letter.unsure());
    }

    @Test
    void aColumnMayHaveTheNameOfOneOfSluicesOwn() throws InterruptedException {
        createSafe("(id UInt32, _sluice_0 Int32 DEFAULT 8) ENGINE = MergeTree ORDER BY id");
        load(ListSource.of("{\"id\":1}", "{\"id\":2,\"_sluice_0\":6}"));
        assertThat(db.query("SELECT 100 * id + _sluice_0 FROM t ORDER BY id").list(Long.class))
                .containsExactly(108L, 206L);
    }

    @Test
    void aDeadLetterKeepsTheBytesOfItsMessage() throws InterruptedException {
        createSafe("(e Enum8('" + "x".repeat(960) + "😀".repeat(40) + "' = 1)) ENGINE = MergeTree ORDER BY tuple()");
        byte[] latin1 = "{\"é\":1}".getBytes(ISO_8859_1);
        var source = new HookedSource(ListSource.of("", "{\"e\":\"a\"}", "{\"e\":\"ab\"}")) {
            @Override
            public Message next(Duration wait) throws IOException, InterruptedException {
                Message message = super.next(wait);
                return message == null || message.length() > 0
                        ? message
                        : Message.of(message.partition(), message.offset(), latin1);
            }
        };

        // One of the two long reasons is cut in the middle of a character.
        assertThat(load(source).deadLetters()).isEqualTo(3);
        assertThat(db.query("SELECT message FROM sluice_dead_letters WHERE source_offset = 0")
                        .one(byte[].class))
                .isEqualTo(latin1);
    }

    @Test
    void aTableThatWouldDoubleARetryIsRefusedWithItsFix() throws InterruptedException {
        db.execute("CREATE TABLE t " + PARTITIONED);
        assertThatThrownBy(() -> load(ListSource.of(rows(3, 1))))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("sluice doctor --fix " + database.name() + ".t");
        assertThat(ids()).isEmpty();

        pipeline().guarantee(Guarantee.AT_LEAST_ONCE).build().run(ListSource.of(rows(3, 1)));
        assertThat(ids()).isEqualTo(upTo(3));
    }

    @Test
    void aDistributedTableIsRefused() {
        db.execute("CREATE TABLE local " + PARTITIONED);
        db.execute("CREATE TABLE t AS remote('127.0.0.1:%d', currentDatabase(), local, 'default', %s, rand())"
                .formatted(engine.port(), Sql.string(engine.password())));
        assertThatThrownBy(() -> load(ListSource.of(rows(3, 1))))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("exactly once is not supported");
    }

    @Test
    void withoutTheMarkerEachSourcePartitionHasItsOwnBatch() throws InterruptedException {
        createWithWindowOnly(PARTITIONED);
        var source = new ListSource();
        source.add(3, rows(30, 2));
        assertThat(load(source).batches()).isEqualTo(3);
        assertThat(ids()).isEqualTo(upTo(30));
    }

    @Test
    void batchesAreCutByRowsAndByBytes() throws InterruptedException {
        createSafe(PARTITIONED);
        assertThat(pipeline()
                        .batch(new BatchLimits(7, 1 << 20, Duration.ofHours(1)))
                        .build()
                        .run(ListSource.of(rows(21, 1)))
                        .batches())
                .isEqualTo(3);
        assertThat(pipeline()
                        .batch(new BatchLimits(1_000_000, 80_000, Duration.ofHours(1)))
                        .build()
                        .run(ListSource.of(rows(30_000, 1)))
                        .batches())
                .isEqualTo(3);
    }

    @Test
    void manyBackloggedPipelinesShareOneBudgetAndAPausedOneStarvesNobody() throws InterruptedException {
        createSafe("(id UInt32, text String) ENGINE = MergeTree ORDER BY id");
        db.execute("CREATE TABLE stuck AS t");
        db.execute("CREATE MATERIALIZED VIEW v ENGINE = Null AS SELECT throwIf(1 + id) FROM stuck");
        long limit = 4 << 20;
        var budget = new MemoryBudget(limit);
        var peak = new AtomicLong();
        List<String> messages = upTo(20_000).stream()
                .map(id -> "{\"id\":" + id + ",\"text\":\"" + "x".repeat(200) + "\"}")
                .toList();
        Supplier<Source> backlog = () -> new HookedSource(ListSource.of(messages)) {
            @Override
            public Message next(Duration wait) throws IOException, InterruptedException {
                peak.accumulateAndGet(budget.used(), Math::max);
                return super.next(wait);
            }
        };

        try (ClickHouse wide = ClickHouse.connect(database.url() + "?pool_size=40")) {
            Pipeline stuck = Pipeline.builder(wide, "stuck").memory(budget).build();
            CompletableFuture<Summary> neverDone = start(stuck, backlog.get());
            awaitPause(stuck);
            upTo(8).stream()
                    .map(i -> start(pipeline(wide).memory(budget).build(), backlog.get()))
                    .toList()
                    .forEach(CompletableFuture::join);
            stuck.stop();
            assertThatThrownBy(neverDone::join).hasCauseInstanceOf(GaveUpException.class);
        }

        assertThat(number("SELECT count() FROM (SELECT id FROM t GROUP BY id HAVING count() = 8)"))
                .isEqualTo(20_000);
        assertThat(peak.get()).as("of 36 MB, at one time").isBetween(limit / 2, 2 * limit);
        assertThat(budget.used()).isZero();
    }
}
