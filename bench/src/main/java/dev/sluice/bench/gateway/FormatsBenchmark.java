package dev.sluice.bench.gateway;

import dev.sluice.app.demo.Bets;
import dev.sluice.app.demo.Scratch;
import dev.sluice.bench.Workload;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.Sql;
import dev.sluice.embedded.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Posts bets in each format to Sluice, and the same straight to ClickHouse, as one insert each. */
public final class FormatsBenchmark {
    private static final List<String> FORMATS =
            List.of("JSONEachRow", "CSV", "Values", "RowBinary", "Native", "Parquet");
    private static final int SECONDS = 4;
    /** More would only wait for each other. */
    private static final int DIRECT_CONNECTIONS = 8;

    private record Size(int rows, int connections) {}

    private static final List<Size> SIZES = List.of(new Size(10, 256), new Size(5000, 8));

    private final GatewayProcess gateway;
    private final ClickHouse db;
    private final Path dir;

    private FormatsBenchmark(GatewayProcess gateway, ClickHouse db, Path dir) {
        this.gateway = gateway;
        this.db = db;
        this.dir = dir;
    }

    public static boolean run() throws IOException, InterruptedException {
        try (var scratch = Scratch.create();
                Engine engine = Engine.start(scratch.dir().resolve("engine"));
                ClickHouse db = ClickHouse.connect(engine.url())) {
            Workload.BETS.createSafe(db, "bets");
            Workload.BETS.create(db, "direct");
            try (var gateway = GatewayProcess.launched(scratch.dir(), engine)) {
                new FormatsBenchmark(gateway, db, scratch.dir()).compare();
            }
        }
        return true;
    }

    private void compare() throws IOException, InterruptedException {
        System.out.println("Rows a second, until the last is stored. CPU is in seconds for a million rows.");
        System.out.println(
                "| Format | Rows a request | Direct | Sluice | Ratio | Last row after | CPU, Sluice | CPU, server |");
        for (Size size : SIZES) {
            compare("POST /pipelines", "JSONEachRow", "/pipelines/bets", size);
            for (String format : FORMATS) compare(format, format, gateway.insertTarget(format), size);
        }
    }

    private void compare(String title, String format, String target, Size size)
            throws IOException, InterruptedException {
        Path body = body(format, size.rows);
        Wrk wrk = Wrk.posting(body, size.rows, target);
        // Each Parquet file takes a query of its own, so many senders would queue up minutes of work.
        int connections = format.equals("Parquet") ? 1 : size.connections;
        Delivery.of(gateway, db, wrk, connections, 2);
        Delivery ours = Delivery.of(gateway, db, wrk, connections, SECONDS);
        double perSecond = ours.run().perSecond() * size.rows * SECONDS / (SECONDS + ours.lagSeconds());
        double theirs = direct(body, format, size);
        System.out.printf(
                Locale.ROOT,
                "| %s | %,d | %,.0f | %,.0f | %.2f | %.1f s | %.2f | %.2f |%n",
                title,
                size.rows,
                theirs,
                perSecond,
                perSecond / theirs,
                ours.lagSeconds(),
                ours.sluiceMicros() / size.rows,
                ours.serverMicros() / size.rows);
    }

    private double direct(Path body, String format, Size size) throws IOException, InterruptedException {
        String target = gateway.insertTarget(format).replace("bets", "direct") + "&async_insert=0";
        Wrk.Run run =
                Wrk.posting(body, size.rows, target).run(gateway.engine().httpPort(), DIRECT_CONNECTIONS, SECONDS / 2);

        if (db.query("SELECT count() FROM direct").one(Long.class) < run.requests() * size.rows)
            throw new IllegalStateException("ClickHouse stored fewer rows than it acknowledged");
        db.execute("TRUNCATE TABLE direct");
        return run.perSecond() * size.rows;
    }

    /** The server writes it. */
    private Path body(String format, int rows) throws IOException {
        Path json = dir.resolve(rows + ".jsonl");
        Path body = dir.resolve(rows + "." + format);
        if (Files.exists(body)) return body;
        Workload.BETS.write(json, rows, rows);
        db.execute("INSERT INTO FUNCTION file(%s, %s) SELECT * FROM file(%s, JSONEachRow, %s)"
                .formatted(Sql.string(body.toString()), format, Sql.string(json.toString()), Sql.string(Bets.COLUMNS)));
        return body;
    }
}
