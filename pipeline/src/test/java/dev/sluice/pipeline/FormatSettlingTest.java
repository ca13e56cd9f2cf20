package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.format.FormatDecoding;
import dev.sluice.pipeline.source.Checkpoint;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that the server parses are fenced and settled as any others are. */
@Tag("slow")
class FormatSettlingTest extends InFormat {
    /** Messages of two rows each, with the ids from 0, over three table partitions. */
    private static ListSource pairs(int rows) {
        return ListSource.of(upTo(rows / 2).stream()
                .map(i -> "%d,%d\n%d,%d".formatted(2 * i, 2 * i % 3, 2 * i + 1, (2 * i + 1) % 3))
                .toList());
    }

    @Test
    void theQueryLogSettlesABatch() throws InterruptedException {
        createWithWindowOnly(PARTITIONED);
        var source = pairs(10);
        crash(source, false);

        assertThat(load(source).unsure()).isZero();
        assertThat(ids()).isEqualTo(upTo(10));
    }

    @Test
    void theMarkerTellsWhichPartitionsAreMissing() throws InterruptedException {
        createSafe(PARTITIONED);
        var source = pairs(10);
        crashAfterLanding(source);
        db.execute("ALTER TABLE t DROP PARTITION 1");

        load(source);

        assertThat(ids()).isEqualTo(upTo(10));
    }

    @Test
    void aResendUnderTheSameTokenCompletesAView() throws InterruptedException {
        db.execute("CREATE TABLE t " + PARTITIONED);
        db.execute("CREATE TABLE poison ENGINE = Memory AS SELECT toUInt32(4) AS id");
        db.execute("CREATE TABLE copy (id UInt32) ENGINE = MergeTree ORDER BY id");
        db.execute("CREATE MATERIALIZED VIEW v TO copy AS SELECT id FROM t WHERE NOT throwIf(id IN poison)");
        fix();
        Pipeline pipeline = pipeline().build();
        var running = start(pipeline, pairs(10));
        awaitPause(pipeline);

        db.execute("TRUNCATE TABLE poison");

        assertThat(running.join().unverifiedViews()).isEmpty();
        assertThat(ids()).isEqualTo(upTo(10));
        assertThat(db.query("SELECT id FROM copy ORDER BY id").list(Integer.class))
                .isEqualTo(upTo(10));
    }

    @Test
    void aRowThatBreaksAConstraintTakesItsMessageAlong() throws InterruptedException {
        createSafe("(id UInt32, p UInt32, CONSTRAINT c CHECK id != 3) ENGINE = MergeTree PARTITION BY p ORDER BY id");

        load(pairs(6));

        assertThat(ids()).containsExactly(0, 1, 4, 5);
        assertThat(deadLetters()).singleElement().matches(letter -> !letter.unsure());
    }

    @Test
    void aPendingBatchIsNotGuessedAtWhenItsColumnsHaveChangedPlaces() throws InterruptedException {
        createSafe(PARTITIONED);
        var source = pairs(10);
        crashAfterLanding(source);
        db.execute("ALTER TABLE t DROP PARTITION 1");
        db.execute("ALTER TABLE t MODIFY COLUMN p UInt32 FIRST");

        assertThat(load(source).unsure()).isEqualTo(5);
        assertThat(ids()).hasSize(7);
    }

    @ParameterizedTest
    @CsvSource({"2, 3, 0", "2 + 0 * rand(), 2, 3"})
    void expressionsAreNeverTrustedToFallInTheSamePartitionsAgain(String value, int stored, int unsure)
            throws InterruptedException {
        createSafe(PARTITIONED);
        decoding = FormatDecoding.lenient(Format.named("Values")).settings(Map.of(FormatDecoding.EXPRESSIONS, "1"));
        var source = ListSource.of("(0, 0)", "(1, '1')", "(2, " + value + ")");
        crashAfterLanding(source);
        db.execute("ALTER TABLE t DROP PARTITION 1");

        assertThat(load(source).unsure()).isEqualTo(unsure);
        assertThat(ids()).hasSize(stored).doesNotHaveDuplicates();
    }

    @Test
    void textThatStallsOnItsWayIsFencedOut() throws Exception {
        createSafe(PARTITIONED);
        try (var proxy = FaultProxy.to(engine.port());
                ClickHouse through = ClickHouse.connect(database.url(proxy))) {
            var source = new HookedSource(pairs(10)) {
                @Override
                public void save(List<Checkpoint> checkpoints) throws IOException {
                    super.save(checkpoints);
                    if (!proxy.fired()) proxy.inject(Fault.STALL, Direction.TO_SERVER, 1);
                }
            };
            pipelineThrough(through)
                    .insertTimeLimit(Duration.ofSeconds(1))
                    .build()
                    .run(source);
            assertThat(proxy.fired()).isTrue();
            proxy.resume();
            Thread.sleep(300);
        }
        assertThat(ids()).isEqualTo(upTo(10));
    }

    @Test
    void aBatchFarAboveTheServersBlockSizeIsOneBlock() throws InterruptedException {
        createSafe("(id UInt32, p UInt32) ENGINE = MergeTree ORDER BY id");
        var limits = new BatchLimits(2_000_000, 1 << 30, Duration.ofMinutes(1));

        pipeline().batch(limits).build().run(pairs(1_200_000));

        assertThat(number("SELECT uniqExact(id) FROM t")).isEqualTo(1_200_000);
        assertThat(number("SELECT count() FROM system.parts WHERE database = currentDatabase() AND table = 't'"))
                .isOne();
    }
}
