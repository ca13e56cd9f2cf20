package dev.sluice.pipeline;

import static dev.sluice.pipeline.OnServer.PARTITIONED;
import static dev.sluice.pipeline.OnServer.await;
import static dev.sluice.pipeline.OnServer.awaitPause;
import static dev.sluice.pipeline.OnServer.rows;
import static dev.sluice.pipeline.OnServer.start;
import static dev.sluice.pipeline.OnServer.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.ServerIdentity;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A shard, the server that writes to it, or the way between them fails. */
@Tag("slow")
class ShardOutageTest extends OnShards {
    @ParameterizedTest
    @CsvSource({"true, TO_SERVER, 53", "true, TO_CLIENT, 37", "false, TO_SERVER, 41", "false, TO_CLIENT, 601"})
    void aCutAnywhereInAnInsertStoresEveryRowOnce(boolean betweenShards, Direction direction, int stride)
            throws InterruptedException {
        create(PARTITIONED, "id");
        var source = new ListSource();
        int count = 0;
        try (var toFirst = FaultProxy.to(shards.first.port());
                ClickHouse through = ClickHouse.connect(
                        shards.first.url().replace(":" + shards.first.port() + "/", ":" + toFirst.port() + "/"))) {
            FaultProxy proxy = betweenShards ? shards.toSecond : toFirst;
            int at = 0;
            do {
                source.add(1, rows(count + 6, 2).subList(count, count + 6));
                count += 6;
                proxy.injectAfter(betweenShards ? "INSERT INTO default.local" : "`t` (", Fault.CUT, direction, at);
                at += stride;
                assertThat(OnServer.pipeline(through).build().run(source).deadLetters())
                        .isZero();
            } while (proxy.fired());
        }
        assertThat(count).as("rows, six for each cut").isGreaterThan(18);
        assertThat(ids()).isEqualTo(upTo(count));
    }

    @Test
    void aKilledShardIsAPause() throws InterruptedException {
        create(PARTITIONED, "id");
        var source = new HookedSource(ListSource.of(rows(12, 2))) {
            private boolean killed;

            @Override
            public void save(List<Checkpoint> checkpoints) throws IOException {
                super.save(checkpoints);
                if (!killed) shards.second.kill();
                killed = true;
            }
        };
        Pipeline pipeline = pipeline();
        CompletableFuture<Summary> running = start(pipeline, source);
        try {
            assertThat(awaitPause(pipeline)).contains("a server of the cluster two does not answer");
            Pipeline late =
                    OnServer.pipeline(first).giveUpAfter(Duration.ofMillis(100)).build();
            assertThatThrownBy(() -> late.run(new ListSource()))
                    .as("at the start")
                    .isInstanceOf(GaveUpException.class);
        } finally {
            shards.second.restart();
        }
        assertThat(running.join().deadLetters()).isZero();
        assertThat(ids()).isEqualTo(upTo(12));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInsertThatRunsOnAfterItsSenderIsWaitedFor(boolean senderKilled) throws InterruptedException {
        create(PARTITIONED, "id");
        // The index is built as a part is written, when the shard has all of its rows and needs the sender no more.
        second.execute(
                "ALTER TABLE local ADD COLUMN late UInt8 MATERIALIZED 0, ADD INDEX slow sleepEachRow(0.35) + late TYPE minmax");
        Pipeline pipeline = pipeline();
        CompletableFuture<Summary> running = start(pipeline, ListSource.of(rows(12, 1)));
        await(() -> second.query("SELECT count() FROM system.processes WHERE query_kind = 'Insert' AND elapsed > 0.2")
                        .one(Long.class)
                > 0);
        if (senderKilled) {
            shards.first.kill();
            shards.first.restart();
        } else {
            shards.toSecond.cutAll();
        }

        assertThat(running.join().deadLetters()).isZero();
        await(() -> second.query("SELECT count() FROM system.processes WHERE query_kind = 'Insert'")
                        .one(Long.class)
                == 0);
        assertThat(ids()).isEqualTo(upTo(12));
    }

    @Test
    void rowsThatStallOnTheirWayToAShardAreFencedOut() throws InterruptedException {
        create(PARTITIONED, "id");
        shards.toSecond.injectAfter("INSERT INTO default.local", Fault.STALL, Direction.TO_SERVER, 60);
        OnServer.pipeline(first).insertTimeLimit(Duration.ofSeconds(1)).build().run(ListSource.of(rows(12, 2)));
        assertThat(shards.toSecond.fired()).isTrue();
        shards.toSecond.resume();
        Thread.sleep(300);
        assertThat(ids()).isEqualTo(upTo(12));
    }

    @Test
    void aShardKeepsItsShareOfALargeBatchInOnePart() throws InterruptedException {
        create("(id UInt32, p UInt32 DEFAULT 0) ENGINE = MergeTree ORDER BY id", "id");
        second.execute("SYSTEM STOP MERGES local");
        var source = ListSource.of(rows(1_700_000, 1));
        // With one default, the rows go through a SELECT.
        source.add(1, List.of("{\"id\":1700000}"));
        OnServer.pipeline(first)
                .batch(new BatchLimits(2_000_000, 1 << 28, Duration.ofHours(1)))
                .build()
                .run(source);
        assertThat(second.query("SELECT rows FROM system.parts WHERE table = 'local'  AND active")
                        .list(Long.class))
                .containsExactly(1_133_334L);
    }

    @Test
    void withoutKeeperOnlyTheServerThatTookABatchSettlesIt() throws InterruptedException {
        create(PARTITIONED, "id");
        second.execute("CREATE TABLE t AS local ENGINE = Distributed(two, default, local, id)");
        assertThat(ServerIdentity.of(first).id())
                .isNotEqualTo(ServerIdentity.of(second).id());
        var source = ListSource.of(rows(12, 2));
        crashAfterLanding(source);

        assertThatThrownBy(() -> OnServer.pipeline(second)
                        .giveUpAfter(Duration.ofMillis(100))
                        .build()
                        .run(source))
                .isInstanceOf(GaveUpException.class)
                .hasMessageContaining("went to another server");
        shards.first.restart();
        pipeline().run(source);
        assertThat(ids()).isEqualTo(upTo(12));
    }

    @Test
    void aConnectionThatABalancerLeadsToAnotherServerGetsNoInsert() throws IOException {
        create(PARTITIONED, "id");
        var source = ListSource.of(rows(12, 2));
        crashAfterLanding(source);
        Attempt forFirst = Announcement.parse(source.checkpoints().getFirst().announcement())
                .attempt();

        try (var target = new ServerTarget(second, Writer.of(second), new Catalog(), TableName.parse("local"), "t")) {
            assertThatThrownBy(() -> target.openLetters(forFirst, List.of(), Duration.ofSeconds(30)))
                    .isInstanceOf(WaitException.class)
                    .hasMessageContaining("reached different servers");
            assertThat(target.isRunning(forFirst.lettersQueryId())).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <timeout_overflow_mode>break</timeout_overflow_mode> | timeout_overflow_mode = break
            <constraints><min_insert_block_size_rows><max>5</max></min_insert_block_size_rows></constraints> | min_insert_block_size_rows = 5
            """)
    void aShardThatWouldOverrideAPinnedSettingIsRefused(String profile, String reason, @TempDir Path dir)
            throws IOException {
        try (var other = new TwoShards(dir, profile);
                ClickHouse near = ClickHouse.connect(other.first.url());
                ClickHouse far = ClickHouse.connect(other.second.url())) {
            far.execute("CREATE TABLE local " + PARTITIONED);
            near.execute("CREATE TABLE t (id UInt32, p UInt32) ENGINE = Distributed(far, default, local)");
            fix(far, "local");
            fix(near, "t");
            assertThatThrownBy(OnServer.pipeline(near).build()::check)
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining(reason);
        }
    }
}
