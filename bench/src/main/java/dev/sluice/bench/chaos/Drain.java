package dev.sluice.bench.chaos;

import dev.sluice.app.demo.Audit;
import dev.sluice.app.demo.Bets;
import dev.sluice.app.demo.Scratch;
import dev.sluice.bench.gateway.GatewayProcess;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/** Fills the gateway's queue while ClickHouse is down, and watches Sluice's memory while it empties. */
public record Drain(long bytes) {
    private static final int BETS_PER_REQUEST = 500;
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    /** By how much the last quarter's peak may exceed the first half's. */
    private static final double FLAT = 1.15;

    public boolean run() throws IOException, InterruptedException {
        try (var scratch = Scratch.create();
                Engine engine = Engine.start(scratch.dir().resolve("engine"));
                ClickHouse db = ClickHouse.connect(engine.url())) {
            Bets.createTables(db);
            return fillAndDrain(scratch, engine, db);
        }
    }

    private boolean fillAndDrain(Scratch scratch, Engine engine, ClickHouse db)
            throws IOException, InterruptedException {
        try (var gateway = GatewayProcess.launched(scratch.dir(), engine);
                var poster = new Poster(gateway)) {
            var bets = new Bets(Duration.ofMillis(1));
            post(poster, bets);
            engine.kill();
            for (long sent = 0; sent < bytes; ) sent += post(poster, bets);
            System.out.printf(
                    Locale.ROOT,
                    "The queue takes %,d MiB, and Sluice %d MiB of memory.%n",
                    Files.size(scratch.dir().resolve("state/sluice.db")) >> 20,
                    residentMiB(gateway));
            engine.restart();
            long[] peaks = watch(gateway, db, bets.count());
            Audit audit = Audit.readBack(db, bets, bets.count());
            System.out.println(audit.table());
            return audit.tableAddsUp() && audit.rollupAddsUp() && peaks[3] <= FLAT * Math.max(peaks[0], peaks[1]);
        }
    }

    private static int post(Poster poster, Bets bets) throws IOException, InterruptedException {
        var data = new StringBuilder();
        for (int i = 0; i < BETS_PER_REQUEST; i++) bets.appendTo(data);
        poster.post("JSONEachRow", data.toString());
        return data.length();
    }

    /** The most memory that Sluice had during each quarter of the rows. */
    private static long[] watch(GatewayProcess gateway, ClickHouse db, long rows)
            throws IOException, InterruptedException {
        long[] peaks = new long[4];
        long start = System.nanoTime();
        for (long stored = 0; stored < rows && System.nanoTime() - start < PATIENCE.toNanos(); Thread.sleep(100)) {
            gateway.worker().checkAlive();
            int quarter = (int) (4 * stored / rows);
            peaks[quarter] = Math.max(peaks[quarter], residentMiB(gateway));
            stored = db.query("SELECT count() FROM bets").one(Long.class);
        }
        System.out.printf(
                Locale.ROOT,
                "It drained in %.0f s. Peak memory in each quarter, in MiB: %s%n",
                (System.nanoTime() - start) / 1e9,
                Arrays.toString(peaks));
        return peaks;
    }

    private static long residentMiB(GatewayProcess gateway) throws IOException {
        String status = Files.readString(Path.of("/proc/" + gateway.worker().pid() + "/status"));
        return Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) >> 10;
    }
}
