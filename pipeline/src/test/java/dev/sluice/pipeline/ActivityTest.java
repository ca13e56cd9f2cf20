package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.pipeline.Activity.Cause;
import dev.sluice.pipeline.Activity.Finished;
import dev.sluice.pipeline.Activity.Outcome;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.ReassignedException;
import dev.sluice.pipeline.source.Source;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ActivityTest extends OnServer {
    @Test
    void groupsDeadLettersByColumnAndCause() throws Exception {
        createSafe(PARTITIONED);
        Activity activity = run(
                db,
                ListSource.of(
                        "{\"id\":-1}",
                        "{\"id\":\"a: b\"}",
                        "{\"p\":-5}",
                        "{\"id\":-234}",
                        "{\"id\":\"c\"}",
                        "{\"id\":1}"));

        assertThat(activity.causes())
                .extracting(Cause::count, cause -> cause.reason().split(": ", 2)[0])
                .containsExactly(
                        tuple(1L, "column p, value -5"),
                        tuple(2L, "column id, value -234"),
                        tuple(2L, "column id, value \"c\""));
        assertThat(activity.recent())
                .extracting(Finished::rows, Finished::outcome)
                .containsExactly(tuple(1L, Outcome.STORED));
        assertThat(activity.retried()).isZero();
        assertThat(activity.busySince()).isNull();
    }

    @Test
    void keepsOnlyTheLastCauses() {
        var causes = new Causes();
        for (int i = 0; i < 1000; i++) causes.add("column c" + i + ", value 1: bad", "", Instant.EPOCH);

        assertThat(causes.list())
                .hasSize(Causes.KEPT)
                .last()
                .extracting(Cause::reason)
                .asString()
                .contains("c999");
    }

    @Test
    void saysThatABatchWasFoundStoredAfterACrash() throws Exception {
        createSafe("(id UInt32, p UInt32) ENGINE = MergeTree ORDER BY id");
        var source = ListSource.of(rows(10, 3));
        crashAfterLanding(source);

        assertOutcome(run(db, source), Outcome.FOUND);
    }

    @Test
    void saysThatABatchWasCompletedByItsMarker() throws Exception {
        createSafe(PARTITIONED);
        var source = ListSource.of(rows(10, 3));
        crashAfterLanding(source);
        db.execute("ALTER TABLE t DROP PARTITION 1");

        assertOutcome(run(db, source), Outcome.REPAIRED);
    }

    @Test
    void saysThatABatchWasSetAside() throws Exception {
        createWithWindowOnly(PARTITIONED);
        var source = ListSource.of(rows(10, 3));
        crashAfterLanding(source);

        assertOutcome(run(db, source), Outcome.SET_ASIDE);
    }

    @Test
    void saysThatABatchTookASecondTry() throws Exception {
        createSafe(PARTITIONED);
        try (var proxy = FaultProxy.to(engine.port());
                ClickHouse through = ClickHouse.connect(database.url(proxy))) {
            proxy.injectAfter("`t` (", FaultProxy.Fault.CUT, FaultProxy.Direction.TO_SERVER, 0);

            assertOutcome(run(through, ListSource.of(rows(10, 3))), Outcome.RETRIED);
        }
    }

    @Test
    void aPauseEndsWhenItsPartitionsGoToAnotherWorker() throws Exception {
        createSafe(PARTITIONED);
        Pipeline pipeline = pipeline().build();
        pipeline.run(new HookedSource(new ListSource()) {
            private boolean taken;

            @Override
            public List<Checkpoint> checkpoints() throws IOException {
                if (taken) return List.of();
                if (pipeline.activity().pausedSince() == null) throw new IOException("down");
                taken = true;
                throw new ReassignedException("taken");
            }
        });

        assertThat(pipeline.activity().pausedSince()).isNull();
        assertThat(pipeline.summary().pausedBecause()).isNull();
    }

    @Test
    void isBusyWhileAnInsertHangs() throws Exception {
        createSafe(PARTITIONED);
        try (var proxy = FaultProxy.to(engine.port());
                ClickHouse through = ClickHouse.connect(database.url(proxy))) {
            proxy.injectAfter("`t` (", FaultProxy.Fault.STALL, FaultProxy.Direction.TO_CLIENT, 0);
            Pipeline pipeline = pipeline(through).build();
            var done = start(pipeline, ListSource.of(rows(10, 3)));
            await(proxy::fired);

            assertThat(pipeline.activity().busySince()).isNotNull();
            proxy.resume();
            assertThat(done.get().rows()).isEqualTo(10);
        }
    }

    private static Activity run(ClickHouse client, Source source) throws InterruptedException {
        Pipeline pipeline = pipeline(client).build();
        pipeline.run(source);
        return pipeline.activity();
    }

    private static void assertOutcome(Activity activity, Outcome expected) {
        assertThat(activity.recent()).extracting(Finished::outcome).containsExactly(expected);
        assertThat(activity.retried()).isOne();
    }
}
