package dev.sluice.app.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.Activity;
import dev.sluice.pipeline.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "down, 60, 1, 5, PAUSED",
        "    , 11, 1, 5, STALLED",
        "    ,  9, 1, 5, FLOWING",
        "    ,   , 29, 0, FLOWING",
        "    ,   , 31, 5, FILLING",
        "    ,   , 31, 0, IDLE",
        "    ,   , 31,  , IDLE"
    })
    void namesTheState(String pause, Integer busyFor, int lastBatchAgo, Long lag, Flow.State expected) {
        assertThat(Flow.of(consumer(pause, busyFor, lastBatchAgo, lag), NOW)
                        .condition()
                        .state())
                .isEqualTo(expected);
    }

    @Test
    void addsConsumersUpAndShowsTheWorstOfThem() {
        Flow flow = Flow.of(consumer(null, null, 1, 5L).plus(consumer("down", null, 9, 7L)), NOW);

        assertThat(flow.condition().reason()).isEqualTo("down");
        assertThat(flow.lag()).isEqualTo(12);
        assertThat(flow.rows()).isEqualTo(20);
        assertThat(flow.unknownFields()).isEqualTo(Map.of("tip", 6L));
        assertThat(flow.recent()).extracting(Flow.Batch::id).containsExactly("1", "9");
        assertThat(flow.causes()).containsExactly(new Flow.Cause(4, "reason 1", "p", NOW.toEpochMilli() - 1000));
    }

    @Test
    void givesNoLagWhileOneConsumerLacksItsOwn() {
        assertThat(consumer(null, null, 1, 5L)
                        .plus(consumer(null, null, 1, null))
                        .lag())
                .isEmpty();
    }

    @Test
    void keepsOnlyTheCountsOfOneThatHasEnded() {
        Flow flow = Flow.of(consumer("down", 60, 40, null).ended(), NOW);

        assertThat(flow.condition().state()).isEqualTo(Flow.State.IDLE);
        assertThat(flow.lag()).isZero();
        assertThat(flow.rows()).isEqualTo(10);
    }

    private static Activity consumer(String pause, Integer busyFor, int lastBatchAgo, Long lag) {
        Instant at = NOW.minusSeconds(lastBatchAgo);
        return new Activity(
                TableName.parse("t"),
                1,
                new Summary(10, 1, 2, 0, 0, Map.of("tip", 3L), Set.of(), pause),
                lag == null ? OptionalLong.empty() : OptionalLong.of(lag),
                pause == null ? null : at,
                busyFor == null ? null : NOW.minusSeconds(busyFor),
                0,
                Duration.ZERO,
                List.of(new Activity.Finished(lastBatchAgo, at, 10, 80, Duration.ZERO, Activity.Outcome.STORED)),
                List.of(new Activity.Cause("kind", 2, "reason " + lastBatchAgo, "p", at)));
    }
}
