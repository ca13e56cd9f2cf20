package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pipeline.Simulation.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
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
            int steps = new Simulation(seed, layout, null, step -> List.of()).run();
            assertThat(steps).isGreaterThan(20);
            for (List<Event> fault : faults) {
                for (int i = 0; i < steps; i++) {
                    int at = i;
                    var simulation = new Simulation(seed, layout, null, step -> step == at ? fault : List.of());
                    assertThatCode(simulation::run)
                            .as("seed %d, %s at step %d", seed, fault, at)
                            .doesNotThrowAnyException();
                }
            }
        }
    }

    @Test
    void randomSchedulesKeepThePromise() {
        for (int seed = 0; seed < RANDOM_SCHEDULES; seed++) {
            assertThatCode(randomSchedule(seed, null)::run).as("seed %d", seed).doesNotThrowAnyException();
        }
    }

    @ParameterizedTest
    @EnumSource(Safeguard.class)
    void someScheduleBreaksThePromiseWithout(Safeguard safeguard) {
        assertThatThrownBy(() -> {
                    for (int seed = 0; seed < RANDOM_SCHEDULES; seed++)
                        randomSchedule(seed, safeguard).run();
                })
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("with the rows");
    }

    @ParameterizedTest
    @EnumSource(names = {"WINDOW", "WINDOW_AND_VIEW", "MARKER_AND_VIEW"})
    void aKnownFailureIsHealedWithNothingLeftInDoubt(Layout layout) throws InterruptedException {
        for (int seed = 0; seed < 50; seed++) {
            var simulation = new Simulation(
                    seed,
                    layout,
                    null,
                    step -> step == 0 ? List.of(Event.TOO_MANY_PARTS, Event.VIEW_THROWS) : List.of());
            simulation.run();
            assertThat(simulation.summary().unsure()).isZero();
            assertThat(simulation.summary().unverifiedViews()).isEmpty();
        }
    }

    /** Each schedule draws on a few kinds of event, so that rare combinations come up often. */
    private static Simulation randomSchedule(int seed, Safeguard removed) {
        var random = new SplittableRandom(seed);
        List<Event> kinds = new ArrayList<>(List.of(Event.CRASH, Event.LOST_CONNECTION));
        for (int i = random.nextInt(5); i > 0; i--) kinds.add(any(Event.values(), random));
        int stepsPerEvent = 3 + random.nextInt(20);
        int stormySteps = 50 + random.nextInt(400);
        Layout layout = any(Layout.values(), random);
        return new Simulation(
                seed,
                layout,
                removed,
                step -> step < stormySteps && random.nextInt(stepsPerEvent) == 0
                        ? List.of(kinds.get(random.nextInt(kinds.size())))
                        : List.of());
    }

    private static <T> T any(T[] choices, SplittableRandom random) {
        return choices[random.nextInt(choices.length)];
    }
}
