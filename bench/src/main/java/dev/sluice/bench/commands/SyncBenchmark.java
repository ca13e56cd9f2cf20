package dev.sluice.bench.commands;

import dev.sluice.app.demo.Scratch;
import dev.sluice.bench.Median;
import dev.sluice.bench.Processes;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.PostgresServer;
import dev.sluice.tables.rollup.Rollup;
import dev.sluice.tables.rollup.Rollups;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Times {@code ./sluice rollup sync}, start-up included, beside psql's copy of the same rows from a file. */
public final class SyncBenchmark {
    private static final double TARGET_RATIO = 1.5;
    private static final int ROWS = 1_000_000;
    private static final int ROUNDS = 3;

    private static final Rollup DAILY = Rollup.of("daily", "bets")
            .key("day", "toDate(at)")
            .key("player")
            .measure("bets", "count()")
            .measure("turnover", "sum(amount)")
            .measure("largest", "max(amount)");

    private static final String CONTENT =
            "SELECT count(*), sum(turnover * 100)::bigint, sum(hashtext(daily::text)) FROM daily";

    private final String postgres;
    private final String clickHouse;

    private SyncBenchmark(String postgres, String clickHouse) {
        this.postgres = postgres;
        this.clickHouse = clickHouse;
    }

    public static boolean run() throws IOException, InterruptedException {
        Path[] installed = PostgresServer.folders();
        if (installed.length == 0) throw new IOException("this benchmark needs Debian's postgresql package");
        try (var scratch = Scratch.create();
                var postgres = new PostgresServer(installed[0]);
                var engine = Engine.start(scratch.dir().resolve("engine"));
                var db = ClickHouse.connect(engine.url())) {
            db.execute("CREATE TABLE bets (at DateTime('UTC'), player UInt32, amount Decimal(18, 2))"
                    + " ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY at");
            db.execute(
                    "INSERT INTO bets SELECT toDateTime('2026-01-01', 'UTC') + intDiv(number, 20000) * 86400, number % 10000,"
                            + " toDecimal64(intHash32(number) % 100000, 2) / 100 FROM numbers(" + 2 * ROWS + ")");
            new Rollups(db).create(DAILY);
            long cents = db.query("SELECT toInt64(sum(amount) * 100) FROM bets").one(Long.class);
            return new SyncBenchmark(postgres.url(), engine.url())
                    .compare(scratch.dir().resolve("rows.tsv"), ROWS + "|" + cents + "|");
        }
    }

    private boolean compare(Path file, String expected) throws IOException, InterruptedException {
        sync();
        String content = psql(CONTENT);
        boolean right = content.startsWith(expected);
        psql("\\copy daily TO '" + file + "'");
        List<Double> peer = new ArrayList<>();
        List<Double> sluice = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            long start = emptyTheTable();
            psql("\\copy daily FROM '" + file + "'");
            peer.add(secondsSince(start));
            start = emptyTheTable();
            sync();
            sluice.add(secondsSince(start));
            right &= psql(CONTENT).equals(content);
        }
        long start = System.nanoTime();
        sync();
        double idle = secondsSince(start);
        double ratio = Median.of(sluice) / Median.of(peer);
        System.out.printf(
                Locale.ROOT,
                "%,d rows, medians of %d: psql %.2f s, Sluice %.2f s, %.2fx. With nothing new: %.2f s.%nThe target is %.1fx at most: %s. The rows are %s.%n",
                ROWS,
                ROUNDS,
                Median.of(peer),
                Median.of(sluice),
                ratio,
                idle,
                TARGET_RATIO,
                ratio <= TARGET_RATIO ? "met" : "missed",
                right ? "right" : "WRONG");
        return right && ratio <= TARGET_RATIO;
    }

    /** Returns the time at which it was done. */
    private long emptyTheTable() throws IOException, InterruptedException {
        psql("TRUNCATE daily");
        psql("CHECKPOINT");
        return System.nanoTime();
    }

    private void sync() throws IOException, InterruptedException {
        Processes.output(Processes.sluice("rollup", "sync", "daily", "--url", clickHouse, "--to", postgres), 0);
    }

    private String psql(String command) throws IOException, InterruptedException {
        return Processes.output("psql", "-XqAt", postgres, "-c", command);
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }
}
