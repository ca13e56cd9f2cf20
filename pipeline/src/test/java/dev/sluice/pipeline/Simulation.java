package dev.sluice.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ConnectionException;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.source.Checkpoint;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** One schedule: the real cutter, delivery and settlement take messages to the model, while events strike at chosen steps. */
final class Simulation {
    private static final int MESSAGES = 24;
    private static final int MAX_STEPS = 20_000;

    enum Event {
        CRASH,
        LOST_CONNECTION,
        SERVER_KILLED,
        WINDOWS_OVERFLOW,
        OVERFLOW_DROPPED,
        ROWS_DELETED,
        TOO_MANY_PARTS,
        STORAGE_ERROR,
        TIME_LIMIT,
        VIEW_THROWS,
        VIEW_MODIFIED,
        MARKER_ADDED,
        // Only these three may make a message unsure on a table with the marker.
        CONSTRAINT_ADDED,
        TYPE_NARROWED,
        TABLE_REPLACED
    }

    private final Random random;
    private final ModelServer server;
    private final IntFunction<List<Event>> schedule;
    private final ListSource source;
    private final Set<Event> happened = EnumSet.noneOf(Event.class);
    private final Tally tally = new Tally("simulated");
    private final MemoryBudget budget;
    private int steps;

    /** {@code schedule} gives the events of each step; {@code removed} may be null. */
    Simulation(long seed, Layout layout, Safeguard removed, IntFunction<List<Event>> schedule) {
        random = new Random(new SplittableRandom(seed).nextLong());
        server = new ModelServer(layout, removed, random);
        this.schedule = schedule;
        // With a tiny budget, every pause drops its batch and reads it again.
        budget = new MemoryBudget(random.nextInt(4) == 0 ? 1 : 1 << 30);
        source = new ListSource() {
            @Override
            public void save(List<Checkpoint> checkpoints) throws IOException {
                // Partitions are saved one by one, as a Kafka commit can be.
                for (Checkpoint checkpoint : checkpoints) {
                    sourceStep();
                    assertThat(checkpoint.announcement()).hasSizeLessThan(500);
                    super.save(List.of(
                            removed == Safeguard.ANNOUNCING
                                    ? new Checkpoint(checkpoint.partition(), checkpoint.offset(), "")
                                    : checkpoint));
                }
                sourceStep();
            }
        };
        source.add(
                1 + random.nextInt(3),
                IntStream.range(0, MESSAGES).mapToObj(Simulation::message).toList());
    }

    private static String message(int id) {
        return isMalformed(id)
                ? "{\"id\":"
                : "{\"id\":%d,\"p\":%d,\"v\":%d}".formatted(id, id / 2 % 3, id % 5 == 4 ? 300 : 1);
    }

    private static boolean isMalformed(int id) {
        return id % 11 == 5;
    }

    /** Runs workers until one finishes, and returns the number of steps. */
    int run() throws InterruptedException {
        while (true) {
            try {
                work();
                break;
            } catch (Crash crash) {
                server.tick();
            }
        }
        while (server.running.stream().anyMatch(insert -> !insert.awaitsRows)) server.tick();
        for (int id = 0; id < MESSAGES; id++) check(id);
        return steps;
    }

    private void work() throws InterruptedException {
        Deque<Shipment> ahead = new ArrayDeque<>();
        var batches =
                new Batches(source, Decoding.json(Map.of(), false), budget, () -> ahead.forEach(Shipment::dropBatch));
        Pauses pauses = () -> failure -> server.tick();
        var delivery = new Delivery(
                source,
                () -> new ModelTarget(server, this::step),
                server.describe(),
                batches,
                Guarantee.EXACTLY_ONCE,
                Duration.ofSeconds(1),
                pauses,
                tally);
        try {
            Map<String, Long> offsets = new HashMap<>();
            // The partitions of a batch may go to different workers, each of which settles its own share.
            List<Checkpoint> checkpoints = source.checkpoints();
            int split = random.nextBoolean() ? 0 : random.nextInt(checkpoints.size() + 1);
            offsets.putAll(delivery.recover(checkpoints.subList(split, checkpoints.size())));
            offsets.putAll(delivery.recover(checkpoints.subList(0, split)));
            source.seek(offsets);
            var cutter = new Cutter(source, batches, new BatchLimits(9, 1 << 20, Duration.ofHours(1)), offsets);
            while (!source.isExhausted() || !ahead.isEmpty()) {
                if (!source.isExhausted() && ahead.size() < 2 && !budget.isTight())
                    ahead.addAll(cutter.cut(delivery.table(), () -> false));
                else if (!ahead.isEmpty()) delivery.deliver(ahead.poll());
            }
        } catch (IOException e) {
            throw new AssertionError("reading never fails here", e);
        } finally {
            ahead.forEach(Shipment::dropBatch);
            batches.dropSpare();
            assertThat(budget.used()).as("memory held after a worker has ended").isZero();
        }
    }

    private void sourceStep() throws IOException {
        try {
            step();
        } catch (ConnectionException e) {
            throw new IOException(e);
        }
    }

    private void step() {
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
                case CRASH, LOST_CONNECTION -> {}
            }
        }
        if (events.contains(Event.CRASH)) throw new Crash();
        if (events.contains(Event.LOST_CONNECTION)) throw new ConnectionException("cut", false, null);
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

    Summary summary() {
        return tally.summary();
    }
}
