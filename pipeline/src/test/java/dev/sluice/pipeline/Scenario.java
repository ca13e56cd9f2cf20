package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ConnectionException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a simulation's workers act in: the messages, the server, the events that strike, and the promise that must hold. */
final class Scenario {
    private static final int MESSAGES = 24;
    private static final int MAX_STEPS = 20_000;

    final Random random;
    final ModelServer server;
    final Tally tally = new Tally("simulated");
    private final IntFunction<List<Event>> schedule;
    private final Set<Event> happened = EnumSet.noneOf(Event.class);
    private int steps;

    /** {@code schedule} gives the events of each step; {@code removed} may be null. */
    Scenario(long seed, Layout layout, Safeguard removed, IntFunction<List<Event>> schedule) {
        random = new Random(new SplittableRandom(seed).nextLong());
        server = new ModelServer(layout, removed, random);
        this.schedule = schedule;
    }

    /** Each draws on a few kinds of event, so that rare combinations come up often. */
    static Scenario random(int seed, Safeguard removed, Event... always) {
        var random = new SplittableRandom(seed);
        List<Event> kinds = new ArrayList<>(List.of(always));
        for (int i = random.nextInt(5); i > 0; i--) kinds.add(any(Event.values(), random));
        int stepsPerEvent = 3 + random.nextInt(20);
        int stormySteps = 50 + random.nextInt(400);
        return new Scenario(
                seed,
                any(Layout.values(), random),
                removed,
                step -> step < stormySteps && random.nextInt(stepsPerEvent) == 0
                        ? List.of(kinds.get(random.nextInt(kinds.size())))
                        : List.of());
    }

    private static <T> T any(T[] choices, SplittableRandom random) {
        return choices[random.nextInt(choices.length)];
    }

    static List<String> messages() {
        return IntStream.range(0, MESSAGES).mapToObj(Scenario::message).toList();
    }

    private static String message(int id) {
        return isMalformed(id)
                ? "{\"id\":"
                : "{\"id\":%d,\"p\":%d,\"v\":%d}".formatted(id, id / 2 % 3, id % 5 == 4 ? 300 : 1);
    }

    private static boolean isMalformed(int id) {
        return id % 11 == 5;
    }

    int steps() {
        return steps;
    }

    /** Lets time pass and the step's events strike, and returns them. Those that end a worker's call are thrown. */
    List<Event> step() {
        assertThat(steps).as("steps without finishing").isLessThan(MAX_STEPS);
        server.tick();
        List<Event> events = schedule.apply(steps++);
        happened.addAll(events);
        for (Event event : events) {
            switch (event) {
                case SERVER_KILLED -> server.kill();
                case WINDOWS_OVERFLOW -> server.overflowWindows();
                case OVERFLOW_DROPPED -> server.overflowWindowsUnseen();
                case ROWS_DELETED -> server.table.deleteSome(random);
                case TOO_MANY_PARTS -> server.tooManyParts++;
                case STORAGE_ERROR -> server.storageErrors++;
                case TIME_LIMIT -> server.timeouts++;
                case VIEW_THROWS -> server.viewErrors += 1 + random.nextInt(3);
                case VIEW_MODIFIED -> server.viewRevision++;
                case MARKER_ADDED -> server.marker = true;
                case CONSTRAINT_ADDED -> server.constraint = true;
                case TYPE_NARROWED -> server.narrowed = true;
                case TABLE_REPLACED -> server.replaceTable();
                case CRASH, LOST_CONNECTION, REBALANCE, STALL -> {}
            }
        }
        if (events.contains(Event.CRASH)) throw new Crash();
        if (events.contains(Event.LOST_CONNECTION)) throw new ConnectionException("cut", false, null);
        return events;
    }

    /** Lets the inserts that are under way end, and checks the promise. */
    void finish() {
        while (server.running.stream().anyMatch(insert -> !insert.awaitsRows)) server.tick();
        for (int id = 0; id < MESSAGES; id++) check(id);
    }

    /** The promise, for one message. */
    private void check(int id) {
        List<ModelTable.Row> rows = server.table.everStored(id);
        List<ModelServer.Letter> letters = server.letters.stream()
                .filter(letter -> letter.place().offset() == id)
                .toList();
        // A second copy with the same version is the same row.
        int copies = server.layout == Layout.REPLACING ? Math.min(1, rows.size()) : rows.size();
        String state = "message %d, with the rows %s and the dead letters %s".formatted(id, rows, letters);
        assertThat(letters).as(state).hasSizeLessThan(2);
        if (!letters.isEmpty() && letters.getFirst().unsure()) {
            assertThat(mayBeUnsure()).as("unsure without cause: %s", state).isTrue();
            assertThat(copies).as(state).isLessThanOrEqualTo(server.raced ? Integer.MAX_VALUE : 1);
        } else {
            assertThat(copies + letters.size()).as(state).isOne();
            boolean bad = isMalformed(id) || server.violates(id) || (server.narrowed && id % 5 == 4);
            assertThat(letters.isEmpty() || bad)
                    .as("a dead letter without cause: %s", state)
                    .isTrue();
        }
        if (server.layout.view && server.rollup.everStored(id).size() != copies) {
            // Rows without a marker cannot be traced to their batch.
            boolean reported = rows.stream()
                            .anyMatch(row -> row.marker() == 0
                                    ? !server.unverified.isEmpty()
                                    : server.unverified.contains(row.marker()))
                    || letters.stream().anyMatch(letter -> server.unverified.contains(letter.key()));
            assertThat(reported)
                    .as("the view has %s, and is not reported: %s", server.rollup.everStored(id), state)
                    .isTrue();
        }
    }

    private boolean mayBeUnsure() {
        boolean altered = happened.stream().anyMatch(event -> event.compareTo(Event.CONSTRAINT_ADDED) >= 0);
        return altered || server.raced || !server.layout.marker || server.layout == Layout.BY_MOMENT_AND_FIELD;
    }
}
