package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.tables.rollup.PartitionCheck;
import dev.sluice.tables.rollup.PartitionCheck.Outcome;
import dev.sluice.tables.rollup.Rollup;
import dev.sluice.tables.rollup.Rollups;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pipelines and the upkeep of a rollup share nothing but the server, as if each were a process. */
class RollupTest extends OnServer {
    private static final TableName NAME = TableName.parse("r");
    private static final List<String> FIRST = List.of("0");

    private Rollups rollups;

    @BeforeEach
    void createRollup() {
        createSafe(PARTITIONED);
        rollups = new Rollups(db);
        rollups.create(Rollup.of("r", "t").key("k", "id % 10").measure("n", "count()"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void aPipelineWaitsUntilARebuildEndsOrDies(boolean dies) throws Exception {
        db.execute("INSERT INTO t VALUES (1000, 0)");
        try (var proxy = FaultProxy.to(engine.port());
                var slow = ClickHouse.connect(database.url(proxy))) {
            proxy.injectAfter("INSERT INTO `", Fault.STALL, Direction.TO_CLIENT, 0);
            var rebuild = CompletableFuture.supplyAsync(() -> new Rollups(slow).rebuild(NAME, FIRST));
            await(proxy::fired);

            Pipeline pipeline = pipeline().build();
            var loading = start(pipeline, ListSource.of(rows(20, 2)));
            assertThat(awaitPause(pipeline)).contains("r_feed is being checked or rebuilt");
            assertThat(ids()).containsExactly(1000);

            if (dies) {
                proxy.cutAll();
                assertThatThrownBy(rebuild::get).hasCauseInstanceOf(RuntimeException.class);
            } else {
                proxy.resume();
                assertThat(rebuild.get()).allMatch(PartitionCheck::isRight);
            }
            loading.get();
        }
        assertCounted(21);
    }

    /** A resend under the first token would have completed the view, which the rebuild has now done. */
    @Test
    void aBatchThatARebuildHasCountedIsNotSentAgain() throws Exception {
        var source = ListSource.of(rows(20, 1));
        db.execute("ALTER TABLE r_states ADD CONSTRAINT never CHECK k > 100");
        assertThatThrownBy(() ->
                        pipeline().giveUpAfter(Duration.ofMillis(1)).build().run(source))
                .isInstanceOf(GaveUpException.class);
        db.execute("ALTER TABLE r_states DROP CONSTRAINT never");
        assertThat(ids()).hasSize(20);
        assertThat(rollups.repair(NAME)).extracting(PartitionCheck::outcome).containsExactly(Outcome.REBUILT);

        load(source);
        assertCounted(20);
    }

    @Test
    @Tag("slow")
    void anUnverifiedRollupIsMendedAndStruckOff() throws Exception {
        settleUnverified();
        db.execute("INSERT INTO r_states SELECT * FROM r_states WHERE _source_partition = '1'");

        assertThat(rollups.isInDoubt(NAME)).isTrue();
        assertThat(rollups.verify(NAME))
                .extracting(PartitionCheck::outcome)
                .containsExactly(Outcome.EQUAL, Outcome.REBUILT);
        assertCounted(20);
        assertThat(rollups.verify(NAME)).isEmpty();
        await(() -> number("SELECT count() FROM sluice_unverified_views") == 0);
    }

    @Test
    @Tag("slow")
    void aLateBatchDoesNotCostTheTotalsOfExpiredRows() throws Exception {
        db.execute("INSERT INTO t SELECT number + 1000, 0 FROM numbers(500)");
        db.execute("ALTER TABLE t DROP PARTITION 0");
        settleUnverified();

        assertThat(rollups.verify(NAME))
                .extracting(PartitionCheck::outcome)
                .containsExactly(Outcome.HOLDS_MORE, Outcome.EQUAL);
        assertThat(number("SELECT sum(n) FROM r")).isEqualTo(520);
        assertThat(rollups.isInDoubt(NAME)).isTrue();
    }

    @Test
    @Tag("slow")
    void aBatchThatIsStoredTwiceAtLeastOnceIsCountedTwice() throws Exception {
        var source = ListSource.of(rows(20, 1));
        db.execute("ALTER TABLE r_states ADD CONSTRAINT never CHECK k > 100");
        Pipeline pipeline = pipeline().guarantee(Guarantee.AT_LEAST_ONCE).build();
        var loading = start(pipeline, source);
        awaitPause(pipeline);
        db.execute("ALTER TABLE r_states DROP CONSTRAINT never");
        loading.get();

        assertThat(rollups.verify(NAME)).extracting(PartitionCheck::outcome).containsExactly(Outcome.REBUILT);
        assertCounted(ids().size());
    }

    private void settleUnverified() throws InterruptedException {
        var source = ListSource.of(rows(20, 2));
        crashAfterLanding(source);
        load(source);
    }

    private void assertCounted(int rows) {
        assertThat(ids()).hasSize(rows);
        assertThat(number("SELECT sum(n) FROM r")).isEqualTo(rows);
    }
}
