package dev.sluice.bench.soak;

import static java.util.Objects.requireNonNull;

import dev.sluice.bench.Median;
import dev.sluice.embedded.FaultProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Feeds fifty pipelines in turn, breaks an insert now and then, and demands that nothing grows and no row is amiss. */
public final class Soak {
    private static final int PIPELINES = 50;
    /** This one misses three rounds in four, so that the gateway closes its pipeline and opens another. */
    private static final int RESTING = 5;

    private static final Duration TURN = Duration.ofMillis(500);
    private static final int TURNS_A_LOOK = 20;
    private static final int TURNS_A_SAMPLE = 60;
    private static final Duration DRAIN_LIMIT = Duration.ofMinutes(1);

    private final List<Feed> feeds = IntStream.range(0, PIPELINES)
            .mapToObj(i -> new Feed(
                    "soak_" + i, i % 10 == 0 ? Feed.Way.KAFKA : i % 10 == 5 ? Feed.Way.DIALECT : Feed.Way.QUEUE))
            .toList();
    private final Map<Resource, List<Double>> samples = new EnumMap<>(Resource.class);
    private final List<Double> lookMillis = new ArrayList<>();
    private int cuts;

    public boolean run(Duration length) throws IOException, InterruptedException {
        long turns = length.dividedBy(TURN);
        if (turns < 4 * TURNS_A_SAMPLE) throw new IllegalArgumentException("a soak takes at least 2 minutes");
        try (var rig = new Rig(feeds)) {
            rig.awaitWorker();
            double cpuBefore = rig.workerCpu();
            feed(rig, turns);
            System.out.printf(
                    "The worker took %.1f%% of a core. %d inserts were cut.%n",
                    100 * (rig.workerCpu() - cpuBefore) / length.toSeconds(), cuts);
            System.out.printf(
                    "/metrics, /status.json and /ready together took %.0f ms in the median, and %.0f ms at most.%n",
                    Median.of(lookMillis), Collections.max(lookMillis));
            boolean flat = judgeResources();
            return judgeRows(rig) && flat;
        }
    }

    private void feed(Rig rig, long turns) throws IOException, InterruptedException {
        System.out.printf("%6s", "Minute");
        for (Resource resource : Resource.values()) System.out.printf("%19s", resource.title);
        System.out.println();
        long start = System.nanoTime();
        for (int turn = 1; turn <= turns; turn++) {
            if (turn % PIPELINES != RESTING || turn / PIPELINES % 4 == 0) rig.send(feeds.get(turn % PIPELINES));
            if (turn % TURNS_A_LOOK == 0) look(rig);
            Thread.sleep(TURN.multipliedBy(turn).minusNanos(System.nanoTime() - start));
            if (turn % TURNS_A_SAMPLE != 0) continue;
            sample(rig, TURN.multipliedBy(turn));
            // Leaks like the paths of failures. This cut falls in the rows, or in the reply.
            if (rig.proxy.fired()) cuts++;
            if (cuts % 2 == 0)
                rig.proxy.injectAfter(
                        "INSERT INTO `default`.`soak_", FaultProxy.Fault.CUT, FaultProxy.Direction.TO_SERVER, 2500);
            else
                rig.proxy.injectAfter(
                        "INSERT INTO `default`.`soak_", FaultProxy.Fault.CUT, FaultProxy.Direction.TO_CLIENT, 500);
        }
    }

    private void look(Rig rig) throws IOException, InterruptedException {
        long start = System.nanoTime();
        rig.watch();
        lookMillis.add((System.nanoTime() - start) / 1e6);
    }

    private void sample(Rig rig, Duration elapsed) throws IOException, InterruptedException {
        System.out.printf("%6.1f", elapsed.toSeconds() / 60.0);
        for (Resource resource : Resource.values()) {
            double value = rig.measure(resource);
            samples.computeIfAbsent(resource, _ -> new ArrayList<>()).add(value);
            System.out.printf("%19.1f", value);
        }
        System.out.println();
    }

    private boolean judgeResources() {
        boolean flat = true;
        for (Resource resource : Resource.values()) {
            List<Double> values = requireNonNull(samples.get(resource));
            System.out.printf(
                    "%-18s %+6.1f from the second quarter to the last, of %.0f allowed: %s%n",
                    resource.title,
                    Resource.growth(values),
                    resource.allowance,
                    resource.isFlat(values) ? "flat" : "GROWS");
            flat &= resource.isFlat(values);
        }
        return flat;
    }

    private boolean judgeRows(Rig rig) throws InterruptedException {
        long deadline = System.nanoTime() + DRAIN_LIMIT.toNanos();
        for (Feed feed : feeds) {
            while (feed.stored(rig.db).rows() < feed.rows() && System.nanoTime() - deadline < 0) Thread.sleep(TURN);
        }
        boolean stopped = rig.stopWorker();
        if (!stopped) System.out.println("The worker did not stop cleanly.");
        List<String> wrong = feeds.stream()
                .filter(feed -> !feed.isStoredOnce(rig.db))
                .map(feed -> feed.name + " was sent " + feed.rows() + " rows and has " + feed.stored(rig.db))
                .toList();
        System.out.printf(
                "%,d rows and %,d bad messages: %s%n",
                feeds.stream().mapToLong(Feed::rows).sum(),
                feeds.stream().mapToLong(Feed::bad).sum(),
                wrong.isEmpty() ? "each is stored once" : "WRONG: " + wrong);
        return stopped && wrong.isEmpty();
    }
}
