package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.app.demo.Scratch;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.PostgresServer;
import dev.sluice.tables.rollup.Rollup;
import dev.sluice.tables.rollup.Rollups;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** Times {@code ./sluice rollup sync}, start-up included, beside psql's copy of the same rows from a file. */
final class SyncBenchmark {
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

    static boolean run() throws IOException, InterruptedException {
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
        double[] peer = new double[ROUNDS];
        double[] sluice = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long start = emptyTheTable();
            psql("\\copy daily FROM '" + file + "'");
            peer[round] = secondsSince(start);
            start = emptyTheTable();
            sync();
            sluice[round] = secondsSince(start);
            right &= psql(CONTENT).equals(content);
        }
        long start = System.nanoTime();
        sync();
        double idle = secondsSince(start);
        double ratio = median(sluice) / median(peer);
        System.out.printf(
                Locale.ROOT,
                "%,d rows, medians of %d: psql %.2f s, Sluice %.2f s, %.2fx. With nothing new: %.2f s.%nThe target is %.1fx at most: %s. The rows are %s.%n",
                ROWS,
                ROUNDS,
                median(peer),
                median(sluice),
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
        output(System.getProperty("sluice.launcher"), "rollup", "sync", "daily", "--url", clickHouse, "--to", postgres);
    }

    private String psql(String command) throws IOException, InterruptedException {
        return output("psql", "-XqAt", postgres, "-c", command);
    }

    private static String output(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) throw new IOException(command[0] + " failed: " + output);
        return output;
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
