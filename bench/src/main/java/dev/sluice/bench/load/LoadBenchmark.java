package dev.sluice.bench.load;

import dev.sluice.app.demo.Scratch;
import dev.sluice.bench.CpuTime;
import dev.sluice.bench.Median;
import dev.sluice.bench.Processes;
import dev.sluice.bench.Workload;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Times {@code ./sluice load}, start-up included, beside posting the same file as JSONEachRow. */
public final class LoadBenchmark {
    private static final double TARGET_RATIO = 2;
    private static final int ROUNDS = Integer.getInteger("rounds", 3);

    /** How Sluice is given the file. */
    private enum Way {
        FILE(""),
        /** What a server on another machine would get. */
        FILE_WITH_LZ4(", with LZ4"),
        /** For both sides. It shows what the inserts alone cost. */
        FILE_WITHOUT_MERGES(", merges off"),
        STANDARD_INPUT(", from stdin");

        final String label;

        Way(String label) {
            this.label = label;
        }
    }

    private record Case(Workload workload, int rows, int batchRows, Way way) {}

    private record Timing(double seconds, double serverCpu, double loaderCpu) {}

    private record Timings(List<Timing> peer, List<Timing> sluice) {}

    private record Content(long rows, BigInteger checksum) {}

    private interface Loader {
        void load() throws IOException, InterruptedException;
    }

    public boolean headline() throws IOException, InterruptedException {
        double ratio = run(List.of(new Case(Workload.BETS, 20_000_000, 500_000, Way.FILE)))
                .getFirst();
        System.out.printf(
                Locale.ROOT, "The target is %.0fx: %s.%n", TARGET_RATIO, ratio >= TARGET_RATIO ? "met" : "missed");
        return ratio >= TARGET_RATIO;
    }

    public boolean otherWays() throws IOException, InterruptedException {
        run(List.of(
                new Case(Workload.BETS, 2_000_000, 500_000, Way.FILE),
                new Case(Workload.BETS, 10_000_000, 500_000, Way.FILE_WITHOUT_MERGES),
                new Case(Workload.BETS, 5_000_000, 500_000, Way.FILE_WITH_LZ4),
                new Case(Workload.BETS, 5_000_000, 500_000, Way.STANDARD_INPUT)));
        return true;
    }

    /** Their batches are small enough that rows, not bytes, cut them. */
    public boolean otherTables() throws IOException, InterruptedException {
        run(List.of(
                new Case(Workload.WIDE, 1_000_000, 80_000, Way.FILE),
                new Case(Workload.LOGS, 2_000_000, 100_000, Way.FILE),
                new Case(Workload.NESTED, 3_000_000, 500_000, Way.FILE)));
        return true;
    }

    private List<Double> run(List<Case> cases) throws IOException, InterruptedException {
        System.out.println(
                "Medians of " + ROUNDS + " alternating runs after a warm-up. CPU is in seconds for a million rows.");
        System.out.printf(
                "%-22s %11s | %7s %10s %10s | %7s %10s %10s %10s | %s%n",
                "workload",
                "rows",
                "peer s",
                "rows/s",
                "server CPU",
                "load s",
                "rows/s",
                "server CPU",
                "loader CPU",
                "ratio");
        List<Double> ratios = new ArrayList<>();
        for (Case next : cases) {
            try (var scratch = Scratch.create();
                    Engine engine = Engine.start(scratch.dir().resolve("engine"));
                    ClickHouse db = ClickHouse.connect(engine.url())) {
                var warmUp = new Case(next.workload, next.rows / 10, next.batchRows, next.way);
                alternate(warmUp, 1, scratch.dir(), engine, db);
                Timings timings = alternate(next, ROUNDS, scratch.dir(), engine, db);
                ratios.add(report(
                        next, Median.of(timings.peer, Timing::seconds), Median.of(timings.sluice, Timing::seconds)));
            }
        }
        return ratios;
    }

    private Timings alternate(Case given, int rounds, Path dir, Engine engine, ClickHouse db)
            throws IOException, InterruptedException {
        Path file = dir.resolve("rows.jsonl");
        List<Long> cuts = given.workload.write(file, given.rows, given.batchRows);
        List<Timing> peer = new ArrayList<>();
        List<Timing> sluice = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            given.workload.create(db, "t");
            peer.add(time(given, db, engine, () -> JsonEachRowPeer.post(engine, "t", file, cuts)));
            Content expected = readAndDrop(db);

            given.workload.createSafe(db, "t");
            sluice.add(time(given, db, engine, () -> load(given, file, dir.resolve("state"), engine)));
            Content actual = readAndDrop(db);
            if (actual.rows != given.rows || !actual.equals(expected))
                throw new IllegalStateException("Sluice stored " + actual + ", and the peer " + expected);
        }
        return new Timings(peer, sluice);
    }

    private static Content readAndDrop(ClickHouse db) {
        db.execute("SYSTEM STOP MERGES t");
        Content content = db.query(
                        "SELECT count() AS rows, sum(cityHash64(formatRow('RowBinary', *))) AS checksum FROM t")
                .one(Content.class);
        db.execute("DROP TABLE t SYNC");
        return content;
    }

    private static void load(Case given, Path file, Path state, Engine engine)
            throws IOException, InterruptedException {
        ProcessBuilder command = Processes.sluice(
                "load",
                given.way == Way.STANDARD_INPUT ? "-" : file.toString(),
                "--table",
                "t",
                "--state",
                state.toString(),
                "--batch-rows",
                Integer.toString(given.batchRows));
        command.environment()
                .put("SLUICE_URL", engine.url() + (given.way == Way.FILE_WITH_LZ4 ? "?compression=lz4" : ""));
        if (given.way == Way.STANDARD_INPUT) command.redirectInput(file.toFile());
        Processes.output(command, 0);
    }

    private static Timing time(Case given, ClickHouse db, Engine engine, Loader loader)
            throws IOException, InterruptedException {
        if (given.way == Way.FILE_WITHOUT_MERGES) db.execute("SYSTEM STOP MERGES t");
        double serverBefore = CpuTime.of(engine.pid());
        double loaderBefore = CpuTime.ofEndedChildren();
        long start = System.nanoTime();
        loader.load();
        return new Timing(
                (System.nanoTime() - start) / 1e9,
                CpuTime.of(engine.pid()) - serverBefore,
                CpuTime.ofEndedChildren() - loaderBefore);
    }

    private static double report(Case given, Timing peer, Timing sluice) {
        double millions = given.rows / 1e6;
        double ratio = peer.seconds / sluice.seconds;
        System.out.printf(
                Locale.ROOT,
                "%-22s %,11d | %7.2f %,10.0f %10.2f | %7.2f %,10.0f %10.2f %10.2f | %.2fx%n",
                given.workload.name() + given.way.label,
                given.rows,
                peer.seconds,
                given.rows / peer.seconds,
                peer.serverCpu / millions,
                sluice.seconds,
                given.rows / sluice.seconds,
                sluice.serverCpu / millions,
                sluice.loaderCpu / millions,
                ratio);
        return ratio;
    }
}
