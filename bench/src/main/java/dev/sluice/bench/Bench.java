package dev.sluice.bench;

import static java.util.Objects.requireNonNull;

import dev.sluice.bench.client.ClientBenchmark;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Runs benchmarks by name. The status is 1 if one misses its target or finds a wrong row. */
public final class Bench {
    private static final Map<String, Callable<Boolean>> BENCHMARKS = new LinkedHashMap<>();

    static {
        BENCHMARKS.put("load", () -> new LoadBenchmark().headline());
        BENCHMARKS.put("load-shapes", () -> new LoadBenchmark().otherShapes());
        BENCHMARKS.put("load-shapes:ways", () -> new LoadBenchmark().otherWays());
        BENCHMARKS.put("load-shapes:tables", () -> new LoadBenchmark().otherTables());
        BENCHMARKS.put("scanner", ScannerBenchmark::run);
        BENCHMARKS.put("client", () -> ClientBenchmark.run(ClientBenchmark.parts()));
        for (String part : ClientBenchmark.parts())
            BENCHMARKS.put("client:" + part, () -> ClientBenchmark.run(List.of(part)));
        BENCHMARKS.put(
                "chaos",
                () -> new Chaos(Long.getLong("seed", System.currentTimeMillis()), 200, System.out)
                        .run()
                        .passed());
    }

    private Bench() {}

    public static void main(String[] args) throws Exception {
        List<String> wholes =
                BENCHMARKS.keySet().stream().filter(name -> !name.contains(":")).toList();
        List<String> names = args.length == 0 ? wholes : List.of(args);
        if (!BENCHMARKS.keySet().containsAll(names)) {
            System.err.println("usage: bench/run [NAME...], where a name is one of " + BENCHMARKS.keySet());
            System.exit(2);
        }
        boolean passed = true;
        for (String name : names) {
            System.out.println("== " + name);
            passed &= requireNonNull(BENCHMARKS.get(name)).call();
        }
        System.exit(passed ? 0 : 1);
    }
}
