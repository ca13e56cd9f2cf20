package dev.sluice.bench.gateway;

import dev.sluice.app.demo.Scratch;
import dev.sluice.bench.Median;
import dev.sluice.bench.Workload;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/** Posts bets to the gateway and to nginx in turn. A run counts only once every accepted row is in the table. */
public final class GatewayBenchmark {
    private static final double TARGET = 0.7;
    /** Delivery has kept up if the last row is there this soon after the last answer. A batch waits for a second. */
    private static final double MAX_LAG_SECONDS = 3;

    private record Round(Wrk.Run nginx, Delivery sluice) {
        double ratio() {
            return sluice.run().perSecond() / nginx.perSecond();
        }
    }

    private final GatewayProcess gateway;
    private final Nginx nginx;
    private final ClickHouse db;
    private final Wrk wrk;

    private GatewayBenchmark(GatewayProcess gateway, Nginx nginx, ClickHouse db, Wrk wrk) {
        this.gateway = gateway;
        this.nginx = nginx;
        this.db = db;
        this.wrk = wrk;
    }

    public static boolean run() throws IOException, InterruptedException {
        try (var scratch = Scratch.create();
                Engine engine = Engine.start(scratch.dir().resolve("engine"));
                ClickHouse db = ClickHouse.connect(engine.url());
                Nginx nginx = Nginx.start(Files.createDirectory(scratch.dir().resolve("nginx")))) {
            Workload.BETS.createSafe(db, "bets");
            Path body = scratch.dir().resolve("bet.json");
            Workload.BETS.write(body, 1, 1);
            try (var gateway = GatewayProcess.launched(scratch.dir(), engine)) {
                return new GatewayBenchmark(
                                gateway, nginx, db, Wrk.posting(body, 1, gateway.insertTarget("JSONEachRow")))
                        .compare();
            }
        }
    }

    private boolean compare() throws IOException, InterruptedException {
        // The compiler shares the cores, and takes this long to finish.
        Delivery.of(gateway, db, wrk, 256, 30);
        System.out.println(
                "| Connections | nginx, requests/s | Sluice, requests/s | Ratio | p99, nginx | p99, Sluice | Last row after | CPU, Sluice | CPU, server |");
        List<Round> rounds = new ArrayList<>();
        for (int i = 0; i < 5; i++) rounds.add(round(256, 4));
        Round median = Median.of(rounds, Round::ratio);
        print(256, median);
        for (int connections : List.of(1, 64, 512)) print(connections, round(connections, 3));
        boolean met = median.ratio() >= TARGET && median.sluice.lagSeconds() <= MAX_LAG_SECONDS;
        DoubleSummaryStatistics ratios =
                rounds.stream().mapToDouble(Round::ratio).summaryStatistics();
        System.out.printf(
                Locale.ROOT,
                "At 256 connections the ratios were %.2f to %.2f. The target of %.2f is %s.%n",
                ratios.getMin(),
                ratios.getMax(),
                TARGET,
                met ? "met" : "missed");
        return met;
    }

    private Round round(int connections, int seconds) throws IOException, InterruptedException {
        return new Round(
                wrk.run(nginx.port(), connections, seconds), Delivery.of(gateway, db, wrk, connections, seconds));
    }

    private static void print(int connections, Round round) {
        Delivery sluice = round.sluice;
        System.out.printf(
                Locale.ROOT,
                "| %d | %,.0f | %,.0f | %.2f | %.1f ms | %.1f ms | %.1f s | %,.1f us | %,.1f us |%n",
                connections,
                round.nginx.perSecond(),
                sluice.run().perSecond(),
                round.ratio(),
                round.nginx.p99Millis(),
                sluice.run().p99Millis(),
                sluice.lagSeconds(),
                sluice.sluiceMicros(),
                sluice.serverMicros());
    }
}
