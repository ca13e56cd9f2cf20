package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The proof of the protocol for several workers, whose partitions change hands at any moment. */
class GroupSimulationTest {
    private static final int RANDOM_SCHEDULES = Integer.getInteger("schedules", 3000);

    @ParameterizedTest
    @EnumSource(names = {"MARKER", "MARKER_AND_VIEW", "WINDOW_AND_VIEW", "SHARDED"})
    void aRebalanceOrAStallAtEveryStepKeepsThePromise(Layout layout) throws InterruptedException {
        var calm = new Scenario(1, layout, null, step -> List.of());
        GroupSimulation.run(calm);
        assertThat(calm.steps()).isGreaterThan(40);
        for (List<Event> fault :
                List.of(List.of(Event.REBALANCE), List.of(Event.STALL), List.of(Event.STALL, Event.WINDOWS_OVERFLOW))) {
            for (int i = 0; i < calm.steps(); i++) {
                int at = i;
                assertThatCode(() -> GroupSimulation.run(
                                new Scenario(1, layout, null, step -> step == at ? fault : List.of())))
                        .as("%s at step %d", fault, at)
                        .doesNotThrowAnyException();
            }
        }
    }

    @Test
    void randomSchedulesKeepThePromise() {
        for (int i = 0; i < RANDOM_SCHEDULES; i++) {
            int seed = i;
            assertThatCode(() -> runRandom(seed, null)).as("seed %d", seed).doesNotThrowAnyException();
        }
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "FENCING_COMMITS_BY_GENERATION",
                "A_NEW_GENERATION_AFTER_A_LOST_COMMIT",
                "OPENING_BEFORE_ANNOUNCING",
                "WAITING_FOR_THE_LAST_TRY",
                "A_FRESH_ID_FOR_A_SHARE"
            })
    @Tag("slow")
    void someScheduleBreaksThePromiseWithout(Safeguard safeguard) {
        assertThatThrownBy(() -> {
                    for (int seed = 0; seed < RANDOM_SCHEDULES; seed++) runRandom(seed, safeguard);
                })
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("with the rows");
    }

    private static void runRandom(int seed, Safeguard removed) throws InterruptedException {
        GroupSimulation.run(Scenario.random(seed, removed, Event.REBALANCE, Event.STALL, Event.LOST_CONNECTION));
    }
}
