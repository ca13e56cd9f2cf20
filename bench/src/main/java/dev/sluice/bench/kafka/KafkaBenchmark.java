package dev.sluice.bench.kafka;

import static java.util.Objects.requireNonNull;

import dev.sluice.app.demo.Bets;
import dev.sluice.bench.AvroBets;
import dev.sluice.bench.Median;
import dev.sluice.bench.Workload;
import dev.sluice.pipeline.registry.MockRegistry;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sluice beside a plain worker and ClickHouse's Kafka engine. */
public final class KafkaBenchmark {
    private static final int ROWS = Integer.getInteger("rows", 12_000_000);
    private static final int ROUNDS = Integer.getInteger("rounds", 3);
    private static final int PLAIN_BATCH = 100_000;

    private static final String PLAIN = "plain worker";
    private static final String ENGINE = "Kafka engine";
    private static final String JSON = "Sluice";
    private static final String AVRO = "Sluice, Avro";

    /** @param rows after how many it is stopped */
    private record Contender(String name, long rows, Throughput.Loader loader) {}

    private KafkaBenchmark() {}

    public static boolean bets() throws Exception {
        try (var stage = new Stage();
                var registry = new MockRegistry()) {
            stage.fill("json", ROWS, Workload.BETS.messages());
            stage.fill("avro", ROWS, new AvroBets(registry));
            Map<String, Throughput> results = compare(
                    stage,
                    Workload.BETS,
                    ROWS,
                    ROUNDS,
                    List.of(
                            new Contender(PLAIN, ROWS, () -> stage.plainWorker("json", "JSONEachRow", PLAIN_BATCH)),
                            new Contender(
                                    PLAIN + ", 500k a batch",
                                    ROWS,
                                    () -> stage.plainWorker("json", "JSONEachRow", 500_000)),
                            new Contender(
                                    ENGINE, Math.min(ROWS, 4_000_000), () -> stage.kafkaEngine("json", Bets.COLUMNS)),
                            new Contender(JSON, ROWS, () -> stage.sluice("json", "")),
                            new Contender(
                                    AVRO, ROWS, () -> stage.sluice("avro", "schema-registry: " + registry.url()))));
            Function<String, Throughput> of = name -> requireNonNull(results.get(name));
            Throughput sluice = of.apply(JSON);
            return Stream.of(
                            meets(
                                    "the plain worker's rows/s",
                                    sluice.rowsPerSecond() / of.apply(PLAIN).rowsPerSecond(),
                                    2.5),
                            meets(
                                    "less server CPU than the plain worker",
                                    of.apply(PLAIN).serverCpu() / sluice.serverCpu(),
                                    2.5),
                            meets(
                                    "the Kafka engine's rows/s",
                                    sluice.rowsPerSecond() / of.apply(ENGINE).rowsPerSecond(),
                                    7),
                            meets(
                                    "the rows/s of JSON, with Avro",
                                    of.apply(AVRO).rowsPerSecond() / sluice.rowsPerSecond(),
                                    1))
                    .reduce(true, Boolean::logicalAnd);
        }
    }

    /** These have no target. */
    public static boolean otherShapes() throws Exception {
        try (var stage = new Stage()) {
            compareShape(stage, "wide", Workload.WIDE, 1_500_000);
            compareShape(stage, "logs", Workload.LOGS, 2_500_000);
            compareShape(stage, "nested", Workload.NESTED, 6_000_000);
            compareShape(stage, "csv", Workload.BETS_AS_CSV, 8_000_000);
        }
        return true;
    }

    public static boolean latency() throws Exception {
        try (var stage = new Stage()) {
            Latency.report(stage, "usual", "1s");
            Latency.report(stage, "hasty", "100ms");
        }
        return true;
    }

    private static void compareShape(Stage stage, String topic, Workload workload, int rows) throws Exception {
        stage.fill(topic, rows, workload.messages());
        boolean csv = workload.equals(Workload.BETS_AS_CSV);
        compare(
                stage,
                workload,
                rows,
                1,
                List.of(
                        new Contender(
                                PLAIN, rows, () -> stage.plainWorker(topic, csv ? "CSV" : "JSONEachRow", PLAIN_BATCH)),
                        new Contender(JSON, rows, () -> stage.sluice(topic, csv ? "format: CSV" : ""))));
    }

    private static Map<String, Throughput> compare(
            Stage stage, Workload workload, long rows, int rounds, List<Contender> contenders)
            throws IOException, InterruptedException {
        Map<String, List<Throughput>> runs = new LinkedHashMap<>();
        Set<BigInteger> checksums = new HashSet<>();
        for (int round = 0; round < rounds; round++) {
            for (Contender contender : contenders) {
                Throughput run = Throughput.of(stage, workload, contender.rows, contender.loader);
                if (contender.rows == rows) checksums.add(run.checksum());
                if (checksums.size() > 1 || run.rows() > rows)
                    throw new IllegalStateException(contender.name + " stored other rows");
                runs.computeIfAbsent(contender.name, _ -> new ArrayList<>()).add(run);
            }
        }
        System.out.printf("%-30s %10s %10s %10s%n", workload.name(), "rows/s", "server CPU", "loader CPU");
        Map<String, Throughput> medians = new HashMap<>();
        runs.forEach((name, all) -> {
            Throughput median = Median.of(all, Throughput::rowsPerSecond);
            medians.put(name, median);
            System.out.printf(
                    Locale.ROOT,
                    "%-30s %,10.0f %10.2f %10.2f%n",
                    name,
                    median.rowsPerSecond(),
                    median.serverCpu(),
                    median.loaderCpu());
        });
        return medians;
    }

    private static boolean meets(String what, double ratio, double target) {
        System.out.printf(
                Locale.ROOT,
                "%.2fx %s; the target of %.1fx is %s%n",
                ratio,
                what,
                target,
                ratio >= target ? "met" : "missed");
        return ratio >= target;
    }
}
