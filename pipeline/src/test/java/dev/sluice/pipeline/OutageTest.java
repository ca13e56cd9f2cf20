package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.source.Checkpoint;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server, or the way to it, fails under a worker that stays alive. */
@Tag("slow")
class OutageTest extends OnServer {
    private static final String INSERT = "`t` (";
    private static final String ROLLUP =
            "CREATE TABLE rollup (p UInt32, total AggregateFunction(sum, UInt32)) ENGINE = AggregatingMergeTree ORDER BY p";
    private static final String VIEW =
            "CREATE MATERIALIZED VIEW v TO rollup AS SELECT p, sumState(id) AS total FROM t %s GROUP BY p";

    @ParameterizedTest
    @EnumSource(Direction.class)
    void aCutAnywhereInAnInsertOrItsReplyStoresEveryRowOnce(Direction direction) throws Exception {
        cutEvery(direction == Direction.TO_SERVER ? 29 : 401, direction);
    }

    @ParameterizedTest
    @EnumSource(Direction.class)
    void aCutAtEachByteOfAnInsertStoresEveryRowOnce(Direction direction) throws Exception {
        // The reply is mostly one long list of profile events.
        cutEvery(direction == Direction.TO_SERVER ? 1 : 37, direction);
    }

    /** Delivers one batch for each cut, until a cut lies past the insert's end. */
    private void cutEvery(int stride, Direction direction) throws Exception {
        createSafe(PARTITIONED);
        db.execute(ROLLUP);
        db.execute(VIEW.formatted(""));
        fix();
        var source = new ListSource();
        int count = 0;

        try (var proxy = FaultProxy.to(engine.port());
                ClickHouse through = ClickHouse.connect(database.url(proxy))) {
            int at = 0;
            do {
                source.add(1, List.of("{\"id\":" + count++ + ",\"p\":0}", "{\"id\":" + count++ + ",\"p\":1}"));
                proxy.injectAfter(INSERT, Fault.CUT, direction, at);
                at += stride;
                pipeline(through).build().run(source);
            } while (proxy.fired());
        }
        assertThat(count).as("rows, two for each cut").isGreaterThan(8);
        assertThat(ids()).isEqualTo(upTo(count));
        assertThat(deadLetters()).isEmpty();
        assertThat(rollupTotal()).isEqualTo(number("SELECT sum(id) FROM t"));
    }

    @Test
    void rowsThatStallOnTheirWayAreFencedOut() throws Exception {
        createSafe(PARTITIONED);
        try (var proxy = FaultProxy.to(engine.port());
                ClickHouse through = ClickHouse.connect(database.url(proxy))) {
            var source = new HookedSource(ListSource.of(rows(10, 3))) {
                @Override
                public void save(List<Checkpoint> checkpoints) throws IOException {
                    super.save(checkpoints);
                    if (!proxy.fired()) proxy.inject(Fault.STALL, Direction.TO_SERVER, 1);
                }
            };
            pipeline(through).insertTimeLimit(Duration.ofSeconds(1)).build().run(source);
            assertThat(proxy.fired()).isTrue();
            proxy.resume();
            Thread.sleep(300);
        }
        assertThat(ids()).isEqualTo(upTo(10));
    }

    @ParameterizedTest
    @ValueSource(strings = {"the data", "the query"})
    void aViewThatThrowsPausesThePipelineUntilItIsMended(String mended) throws InterruptedException {
        Pipeline pipeline = pipeline().build();
        CompletableFuture<Summary> running = startWithThrowingView(pipeline);
        assertThat(awaitPause(pipeline)).contains("view " + database.name() + ".v");

        if (mended.equals("the data")) db.execute("TRUNCATE TABLE poison");
        else db.execute("ALTER TABLE v MODIFY QUERY SELECT p, sumState(id) AS total FROM t GROUP BY p");

        assertThat(running.join().unverifiedViews()).isEmpty();
        assertThat(ids()).isEqualTo(upTo(10));
        assertThat(rollupTotal()).isEqualTo(45);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void aViewThatIsMendedPastTheWindowIsReportedUnverified() throws InterruptedException {
        Pipeline pipeline = pipeline().build();
        CompletableFuture<Summary> running = startWithThrowingView(pipeline);
        awaitPause(pipeline);

        db.execute(
                "INSERT INTO t SELECT 1000, 1000 + number FROM numbers(60) SETTINGS insert_deduplication_token = 'others'");

        assertThat(running.join().unverifiedViews()).containsExactly(new TableName(database.name(), "v"));
        assertThat(ids().stream().filter(id -> id < 1000)).isEqualTo(upTo(10));
        assertThat(number("SELECT count() FROM t WHERE _sluice_batch IN (SELECT marker FROM sluice_unverified_views)"))
                .isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "a varying default", "the default", "the mapping"})
    void aViewNeverGetsOtherValuesThanItsTableKept(String changed) throws InterruptedException {
        db.execute("CREATE TABLE t (id UInt32, v UInt32 DEFAULT "
                + (changed.equals("a varying default") ? "rand()" : "1") + ") ENGINE = MergeTree ORDER BY id");
        db.execute(
                "CREATE TABLE copy (id UInt32, v UInt32, CONSTRAINT c CHECK id != 1) ENGINE = MergeTree ORDER BY id");
        db.execute("CREATE MATERIALIZED VIEW v TO copy AS SELECT * FROM t");
        fix();
        var source = ListSource.of(rows(3, 3));
        crashWhenTheFirstTryHasFailed(source);
        db.execute("ALTER TABLE copy DROP CONSTRAINT c");
        if (changed.equals("the default")) db.execute("ALTER TABLE t MODIFY COLUMN v DEFAULT 2");
        Map<String, ColumnRule> rules =
                changed.equals("the mapping") ? Map.of("v", ColumnRule.DEFAULT.withPath("p")) : Map.of();

        Summary summary =
                pipeline().decoding(Decoding.json(rules, false)).build().run(source);

        assertThat(ids()).isEqualTo(upTo(3));
        assertThat(number("SELECT count() FROM copy WHERE (id, v) NOT IN (SELECT id, v FROM t)"))
                .isZero();
        assertThat(number("SELECT count() FROM copy")).isEqualTo(changed.equals("nothing") ? 3 : 0);
        assertThat(summary.unverifiedViews()).hasSize(changed.equals("nothing") ? 0 : 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWindowThatDroppedPartsHaveOverflowedIsNotReliedOn(boolean withMarker) throws InterruptedException {
        db.execute(
                "CREATE TABLE t " + PARTITIONED + " SETTINGS non_replicated_deduplication_window = 20,"
                        + " old_parts_lifetime = 0, cleanup_delay_period = 0, max_cleanup_delay_period = 0, cleanup_delay_period_random_add = 0");
        db.execute("CREATE TABLE copy (id UInt32, CONSTRAINT c CHECK id != 1) ENGINE = MergeTree ORDER BY id"
                + " SETTINGS non_replicated_deduplication_window = 1000");
        db.execute("CREATE MATERIALIZED VIEW v TO copy AS SELECT id FROM t WHERE p < 9");
        if (withMarker) fix();
        var source = ListSource.of(rows(3, 1));
        crashWhenTheFirstTryHasFailed(source);
        db.execute("ALTER TABLE copy DROP CONSTRAINT c");
        for (int part = 0; part < 20; part++) db.execute("INSERT INTO t VALUES (" + part + ", 9)");
        db.execute("ALTER TABLE t DROP PARTITION 9");
        await(() ->
                number("SELECT count() FROM system.parts WHERE database = currentDatabase() AND partition = '9'") == 0);

        Summary summary = load(source);

        assertThat(ids()).isEqualTo(upTo(3));
        assertThat(summary.unsure()).isEqualTo(withMarker ? 0 : 3);
        assertThat(summary.unverifiedViews()).hasSize(1);
    }

    private CompletableFuture<Summary> startWithThrowingView(Pipeline pipeline) {
        db.execute("CREATE TABLE t " + PARTITIONED + " SETTINGS non_replicated_deduplication_window = 100");
        db.execute("CREATE TABLE poison ENGINE = Memory AS SELECT 7 AS id");
        db.execute(ROLLUP);
        db.execute(VIEW.formatted("WHERE NOT throwIf(id IN (SELECT id FROM poison))"));
        fix();
        return start(pipeline, ListSource.of(rows(10, 3)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tooManyPartsIsAWaitAndNoDeadLetter(boolean withMarker) throws InterruptedException {
        createWithWindowOnly(PARTITIONED);
        if (withMarker) fix();
        db.execute("INSERT INTO t VALUES (0, 9)");
        db.execute("ALTER TABLE t MODIFY SETTING parts_to_throw_insert = 1");
        waitsOut("Too many parts", "ALTER TABLE t RESET SETTING parts_to_throw_insert", 10);
    }

    @Test
    void theServersMemoryLimitIsAWaitAndNoDeadLetter() throws InterruptedException {
        // The server refuses to allocate a terabyte for the batch.
        createSafe(
                "(id UInt32, p UInt32, size UInt64 MATERIALIZED length(repeat(repeat('x', 1000000), 900 + id % 2))) ENGINE = MergeTree ORDER BY id");
        waitsOut("code 241", "ALTER TABLE t MODIFY COLUMN size UInt64 MATERIALIZED 0", 1000);
    }

    @Test
    void anExpressionThatFailsOnMostRowsIsTheTablesFault() throws InterruptedException {
        createSafe(
                "(id UInt32, p UInt32, ratio UInt32 MATERIALIZED intDiv(1, id - id)) ENGINE = MergeTree ORDER BY id");
        waitsOut("Division by zero", "ALTER TABLE t MODIFY COLUMN ratio UInt32 MATERIALIZED 0", 300);
    }

    private void waitsOut(String reason, String mend, int count) throws InterruptedException {
        Pipeline pipeline = pipeline().build();
        CompletableFuture<Summary> running = start(pipeline, ListSource.of(rows(count, 3)));
        assertThat(awaitPause(pipeline)).contains(reason);
        db.execute(mend);

        assertThat(running.join().deadLetters()).isZero();
        assertThat(db.query("SELECT id FROM t WHERE p < 3 ORDER BY id").list(Integer.class))
                .isEqualTo(upTo(count));
    }

    @Test
    void aPipelineThatGaveUpIsResumed() throws InterruptedException {
        createSafe(PARTITIONED);
        var source = ListSource.of(rows(10, 3));
        var dying = new HookedSource(source) {
            @Override
            public void save(List<Checkpoint> checkpoints) throws IOException {
                super.save(checkpoints);
                engine.kill();
            }
        };
        assertThatThrownBy(() ->
                        pipeline().giveUpAfter(Duration.ofMillis(200)).build().run(dying))
                .isInstanceOf(GaveUpException.class)
                .hasMessageContaining("cannot connect");
        engine.restart();

        load(source);
        assertThat(ids()).isEqualTo(upTo(10));
    }

    private long rollupTotal() {
        return number("SELECT sumMerge(total) FROM rollup");
    }
}
