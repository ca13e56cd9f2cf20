package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The proof of the delivery protocol: every schedule keeps the promise, and none of its safeguards is to spare. */
class SimulationTest {
    private static final int RANDOM_SCHEDULES = Integer.getInteger("schedules", 20_000);

    @ParameterizedTest
    @EnumSource(Layout.class)
    void aFaultAtEveryStepKeepsThePromise(Layout layout) throws InterruptedException {
        List<List<Event>> faults = List.of(
                List.of(Event.CRASH),
                List.of(Event.LOST_CONNECTION),
                List.of(Event.SERVER_KILLED),
                List.of(Event.WINDOWS_OVERFLOW, Event.CRASH),
                List.of(Event.SERVER_KILLED, Event.CRASH));
        for (int seed = 0; seed < 3; seed++) {
            var calm = new Scenario(seed, layout, null, step -> List.of());
            Simulation.run(calm);
            int steps = calm.steps();
            assertThat(steps).isGreaterThan(20);
            for (List<Event> fault : faults) {
                for (int i = 0; i < steps; i++) {
                    int at = i;
                    var scenario = new Scenario(seed, layout, null, step -> step == at ? fault : List.of());
                    assertThatCode(() -> Simulation.run(scenario))
                            .as("seed %d, %s at step %d", seed, fault, at)
                            .doesNotThrowAnyException();
                }
            }
        }
    }

    @Test
    void randomSchedulesKeepThePromise() {
        for (int seed = 0; seed < RANDOM_SCHEDULES; seed++) {
            Scenario scenario = randomSchedule(seed, null);
            assertThatCode(() -> Simulation.run(scenario)).as("seed %d", seed).doesNotThrowAnyException();
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*GENERATION.*")
    @Tag("slow")
    void someScheduleBreaksThePromiseWithout(Safeguard safeguard) {
        assertThatThrownBy(() -> {
                    for (int seed = 0; seed < RANDOM_SCHEDULES; seed++) Simulation.run(randomSchedule(seed, safeguard));
                })
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("with the rows");
    }

    @ParameterizedTest
    @EnumSource(names = {"WINDOW", "WINDOW_AND_VIEW", "MARKER_AND_VIEW"})
    void aKnownFailureIsHealedWithNothingLeftInDoubt(Layout layout) throws InterruptedException {
        for (int seed = 0; seed < 50; seed++) {
            var scenario = new Scenario(
                    seed,
                    layout,
                    null,
                    step -> step == 0 ? List.of(Event.TOO_MANY_PARTS, Event.VIEW_THROWS) : List.of());
            Simulation.run(scenario);
            assertThat(scenario.tally.summary().unsure()).isZero();
            assertThat(scenario.tally.summary().unverifiedViews()).isEmpty();
        }
    }

    @Test
    void aResendThatWasStoredTwiceIsNotHiddenByReplacingTheTable() {
        for (int overflow = 50; overflow < 70; overflow++) {
            for (int replacement = overflow + 1; replacement < overflow + 25; replacement++) {
                Map<Integer, List<Event>> events = Map.of(
                        0,
                        List.of(Event.VIEW_THROWS),
                        overflow,
                        List.of(Event.WINDOWS_OVERFLOW),
                        replacement,
                        List.of(Event.TABLE_REPLACED));
                var scenario =
                        new Scenario(0, Layout.MARKER_AND_VIEW, null, step -> events.getOrDefault(step, List.of()));
                assertThatCode(() -> Simulation.run(scenario)).as("%s", events).doesNotThrowAnyException();
            }
        }
    }

    private static Scenario randomSchedule(int seed, Safeguard removed) {
        return Scenario.random(seed, removed, Event.CRASH, Event.LOST_CONNECTION);
    }
}
