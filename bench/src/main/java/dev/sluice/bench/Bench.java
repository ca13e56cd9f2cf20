package dev.sluice.bench;

import static java.util.Objects.requireNonNull;

import dev.sluice.bench.chaos.Drain;
import dev.sluice.bench.chaos.GatewayChaos;
import dev.sluice.bench.chaos.KafkaChaos;
import dev.sluice.bench.chaos.QueueChaos;
import dev.sluice.bench.client.ClientBenchmark;
import dev.sluice.bench.commands.CommandBenchmark;
import dev.sluice.bench.commands.SyncBenchmark;
import dev.sluice.bench.gateway.FormatsBenchmark;
import dev.sluice.bench.gateway.GatewayBenchmark;
import dev.sluice.bench.kafka.KafkaBenchmark;
import dev.sluice.bench.load.LoadBenchmark;
import dev.sluice.bench.load.ScannerBenchmark;
import dev.sluice.bench.soak.Soak;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Runs benchmarks by name, or lists them. The status is 1 if one misses its target or finds a wrong row. */
public final class Bench {
    private static final long SEED = Long.getLong("seed", System.currentTimeMillis());
    private static final int FAULTS = Integer.getInteger("faults", 200);
    private static final Map<String, Callable<Boolean>> BENCHMARKS = new LinkedHashMap<>();

    static {
        BENCHMARKS.put("startup", CommandBenchmark::startUp);
        BENCHMARKS.put("commands", () -> all("commands"));
        BENCHMARKS.put("commands:loading", () -> CommandBenchmark.loading(100) && CommandBenchmark.loading(1_000_000));
        BENCHMARKS.put("commands:tables", () -> CommandBenchmark.tables(100) && CommandBenchmark.tables(1_000_000));
        BENCHMARKS.put("load", () -> new LoadBenchmark().headline());
        BENCHMARKS.put("load-shapes", () -> all("load-shapes"));
        BENCHMARKS.put("load-shapes:ways", () -> new LoadBenchmark().otherWays());
        BENCHMARKS.put("load-shapes:tables", () -> new LoadBenchmark().otherTables());
        BENCHMARKS.put("scanner", ScannerBenchmark::run);
        BENCHMARKS.put("client", () -> ClientBenchmark.run(ClientBenchmark.parts()));
        for (String part : ClientBenchmark.parts())
            BENCHMARKS.put("client:" + part, () -> ClientBenchmark.run(List.of(part)));
        BENCHMARKS.put("kafka", () -> all("kafka"));
        BENCHMARKS.put("kafka:bets", KafkaBenchmark::bets);
        BENCHMARKS.put("kafka:shapes", KafkaBenchmark::otherShapes);
        BENCHMARKS.put("kafka:latency", KafkaBenchmark::latency);
        BENCHMARKS.put("sync", SyncBenchmark::run);
        BENCHMARKS.put("gateway", GatewayBenchmark::run);
        BENCHMARKS.put("formats", FormatsBenchmark::run);
        BENCHMARKS.put("chaos", () -> all("chaos"));
        BENCHMARKS.put("chaos:queue", () -> new QueueChaos(SEED, FAULTS).run().passed());
        BENCHMARKS.put(
                "chaos:gateway", () -> new GatewayChaos(SEED, FAULTS).run().passed());
        BENCHMARKS.put("chaos:drain", () -> new Drain(2L << 30).run());
        BENCHMARKS.put("chaos:kafka", () -> new KafkaChaos(SEED, FAULTS).run().passed());
        BENCHMARKS.put("soak", () -> new Soak().run(Duration.ofMinutes(Integer.getInteger("minutes", 20))));
    }

    private Bench() {}

    public static void main(String[] args) {
        List<String> names = List.of(args);
        if (names.isEmpty())
            BENCHMARKS.keySet().stream().filter(name -> !name.contains(":")).forEach(System.out::println);
        if (!BENCHMARKS.keySet().containsAll(names)) {
            System.err.println("usage: bench/run [NAME...], where a name is one of " + BENCHMARKS.keySet());
            System.exit(2);
        }
        System.exit(run(names) ? 0 : 1);
    }

    private static boolean all(String whole) {
        return run(BENCHMARKS.keySet().stream()
                .filter(name -> name.startsWith(whole + ":"))
                .toList());
    }

    private static boolean run(List<String> names) {
        boolean passed = true;
        for (String name : names) {
            System.out.println("== " + name);
            try {
                passed &= requireNonNull(BENCHMARKS.get(name)).call();
            } catch (Exception e) {
                // The others take long, and are still worth having.
                e.printStackTrace(System.out);
                passed = false;
            }
        }
        return passed;
    }
}
