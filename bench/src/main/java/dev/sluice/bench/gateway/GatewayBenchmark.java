package dev.sluice.bench.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.app.demo.Bets;
import dev.sluice.app.demo.Scratch;
import dev.sluice.bench.CpuTime;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.Engine;
import dev.sluice.tables.Doctor;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Posts bets to the gateway and to nginx in turn. A run counts only once every accepted row is in the table. */
public final class GatewayBenchmark {
    private static final double TARGET = 0.7;
    /** Delivery has kept up if the last row is there this soon after the last answer. A batch waits for a second. */
    private static final double MAX_LAG_SECONDS = 3;

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private record Round(Wrk.Run nginx, Wrk.Run sluice, double lagSeconds, double sluiceMicros, double serverMicros) {
        double ratio() {
            return sluice.perSecond() / nginx.perSecond();
        }
    }

    private final GatewayProcess gateway;
    private final Nginx nginx;
    private final ClickHouse db;

    private GatewayBenchmark(GatewayProcess gateway, Nginx nginx, ClickHouse db) {
        this.gateway = gateway;
        this.nginx = nginx;
        this.db = db;
    }

    public static boolean run() throws IOException, InterruptedException {
        try (var scratch = Scratch.create();
                Engine engine = Engine.start(scratch.dir().resolve("engine"));
                ClickHouse db = ClickHouse.connect(engine.url());
                Nginx nginx = Nginx.start(Files.createDirectory(scratch.dir().resolve("nginx")));
                var gateway = GatewayProcess.launched(scratch.dir(), engine)) {
            db.execute("CREATE TABLE bets (" + Bets.COLUMNS + ") ENGINE = MergeTree " + Bets.LAYOUT);
            var doctor = new Doctor(db);
            doctor.examine(List.of(TableName.parse("bets"))).forEach(doctor::fix);
            String target = gateway.insertTarget("JSONEachRow");
            String megabyte = bets(1_000_000);
            return new GatewayBenchmark(gateway, nginx, db)
                    .compare(
                            Wrk.posting(bets(1), target, scratch.dir()),
                            Wrk.posting(megabyte, target, scratch.dir()),
                            megabyte.lines().count());
        }
    }

    /** Lines of JSON that take at least so many bytes. */
    private static String bets(int bytes) {
        var bets = new Bets(Duration.ofMillis(1));
        var lines = new StringBuilder();
        while (lines.length() < bytes) bets.appendTo(lines);
        return lines.toString();
    }

    private boolean compare(Wrk oneRow, Wrk large, long rowsInLarge) throws IOException, InterruptedException {
        // The compiler shares the cores, and takes this long to finish.
        deliver(oneRow, 1, 256, 40);
        System.out.println(
                "| Body | Connections | nginx, requests/s | Sluice, requests/s | Ratio | p99, nginx | p99, Sluice | Last row after | CPU, Sluice | CPU, server |");
        List<Round> rounds = new ArrayList<>();
        for (int i = 0; i < 5; i++) rounds.add(round(oneRow, 1, 256, 4));
        rounds.sort(Comparator.comparingDouble(Round::ratio));
        Round median = rounds.get(2);
        print("1 row", 256, median);
        for (int connections : List.of(1, 64, 512)) print("1 row", connections, round(oneRow, 1, connections, 3));
        print("1 MB", 8, round(large, rowsInLarge, 8, 3));
        boolean met = median.ratio() >= TARGET && median.lagSeconds <= MAX_LAG_SECONDS;
        System.out.printf(
                Locale.ROOT,
                "At 256 connections the ratios were %.2f to %.2f. The target of %.2f is %s.%n",
                rounds.getFirst().ratio(),
                rounds.getLast().ratio(),
                TARGET,
                met ? "met" : "NOT met");
        return met;
    }

    private Round round(Wrk wrk, long rowsEach, int connections, int seconds) throws IOException, InterruptedException {
        Wrk.Run floor = wrk.run(nginx.port(), connections, seconds);
        if (floor.errors() > 0) throw new IOException("nginx failed " + floor.errors() + " requests");
        Round own = deliver(wrk, rowsEach, connections, seconds);
        return new Round(floor, own.sluice, own.lagSeconds, own.sluiceMicros, own.serverMicros);
    }

    private Round deliver(Wrk wrk, long rowsEach, int connections, int seconds)
            throws IOException, InterruptedException {
        long before = accepted();
        double sluiceCpu = CpuTime.of(gateway.worker().pid());
        double serverCpu = CpuTime.of(gateway.engine().pid());
        Wrk.Run run = wrk.run(gateway.port(), connections, seconds);
        long ended = System.nanoTime();
        if (run.errors() > 0) throw new IOException("the gateway failed " + run.errors() + " requests");
        // Some requests were under way when wrk stopped, so the gateway has the count.
        do Thread.sleep(100);
        while (stored() < rowsEach * (accepted() - before) && System.nanoTime() - ended < PATIENCE.toNanos());
        double lag = (System.nanoTime() - ended) / 1e9;
        long requests = accepted() - before;
        if (requests < run.requests() || stored() != rowsEach * requests)
            throw new IllegalStateException(stored() + " rows are stored for " + requests + " requests");
        var round = new Round(
                run,
                run,
                lag,
                1e6 * (CpuTime.of(gateway.worker().pid()) - sluiceCpu) / requests,
                1e6 * (CpuTime.of(gateway.engine().pid()) - serverCpu) / requests);
        // Its merges must not weigh on nginx.
        db.execute("TRUNCATE TABLE bets");
        return round;
    }

    private long stored() {
        return db.query("SELECT count() FROM bets").one(Long.class);
    }

    private long accepted() throws IOException {
        try (InputStream page = gateway.resolve("/metrics")
                .toURL()
                .openConnection(Proxy.NO_PROXY)
                .getInputStream()) {
            return Long.parseLong(
                    new String(page.readAllBytes(), UTF_8).replaceFirst("(?s).*\nch_received_count (\\d+).*", "$1"));
        }
    }

    private static void print(String body, int connections, Round round) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %,.0f | %,.0f | %.2f | %.1f ms | %.1f ms | %.1f s | %,.1f us | %,.1f us |%n",
                body,
                connections,
                round.nginx.perSecond(),
                round.sluice.perSecond(),
                round.ratio(),
                round.nginx.p99Millis(),
                round.sluice.p99Millis(),
                round.lagSeconds,
                round.sluiceMicros,
                round.serverMicros);
    }
}
