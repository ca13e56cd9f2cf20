package dev.sluice.bench.client;

import dev.sluice.app.demo.Scratch;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Times the client beside client-v2, clickhouse-jdbc and housepower, in one JVM and on one server. */
public final class ClientBenchmark {
    private static final Duration WARM_UP = Duration.ofSeconds(2);
    private static final int RUNS = 5;

    private ClientBenchmark() {}

    /** The names of the parts, which can run alone. */
    public static List<String> parts() {
        return Work.ALL.stream().map(Work::name).toList();
    }

    /** Runs these parts, and returns whether all met their targets. */
    public static boolean run(List<String> parts) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
        System.out.printf(
                "Medians of %d runs after %d s of warm-up, with LZ4. CPU and allocation are the client process's.%n",
                RUNS, WARM_UP.toSeconds());
        boolean passed = true;
        for (Work work : Work.ALL) {
            if (parts.contains(work.name())) passed &= run(work);
        }
        return passed;
    }

    private static boolean run(Work work) throws Exception {
        try (var scratch = Scratch.create();
                Engine engine = Engine.builder(scratch.dir()).timeZone("UTC").start();
                var db = ClickHouse.connect(engine.url());
                var sluice = new SluiceContender(engine);
                var clientV2 = new ClientV2Contender(engine);
                var jdbc = JdbcContender.official(engine);
                var housepower = JdbcContender.housepower(engine)) {
            Work.Trial trial = work.setUp().apply(db);
            System.out.printf("%n%-42s %9s %13s %9s%n", work.title(), "CPU ms", "allocated MB", "wall ms");
            Cost ours = measure(trial, sluice);
            Cost official = measure(trial, clientV2);
            List<Cost> peers = List.of(official, measure(trial, jdbc), measure(trial, housepower));
            return judge(work, ours, official, peers);
        }
    }

    private static Cost measure(Work.Trial trial, Contender contender) throws Exception {
        System.gc(); // No client pays for another's garbage.
        long warm = System.nanoTime() + WARM_UP.toNanos();
        trial.run(contender, true);
        while (System.nanoTime() - warm < 0) trial.run(contender, false);
        List<Cost> costs = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) costs.add(trial.run(contender, false));
        Cost cost = Cost.median(costs);
        System.out.printf(
                Locale.ROOT,
                "  %-40s %,9.0f %,13.1f %,9.0f%n",
                contender.name(),
                cost.cpuMillis(),
                cost.allocatedMegabytes(),
                cost.wallMillis());
        return cost;
    }

    private static boolean judge(Work work, Cost ours, Cost official, List<Cost> peers) {
        double best = peers.stream().mapToDouble(Cost::cpuMillis).min().orElseThrow();
        boolean met = meets("the CPU of the best peer", best / ours.cpuMillis(), 1);
        if (work.cpuTarget() > 1)
            met &= meets("the CPU of client-v2", official.cpuMillis() / ours.cpuMillis(), work.cpuTarget());
        if (work.allocationTarget() > 0) {
            double ratio = official.allocatedMegabytes() / ours.allocatedMegabytes();
            met &= meets("the allocation of client-v2", ratio, work.allocationTarget());
        }
        return met;
    }

    private static boolean meets(String what, double ratio, double target) {
        System.out.printf(
                Locale.ROOT,
                "  1/%.1f of %s; the target is 1/%.1f: %s%n",
                ratio,
                what,
                target,
                ratio >= target ? "met" : "missed");
        return ratio >= target;
    }
}
