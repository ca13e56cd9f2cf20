package dev.sluice.bench.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.bench.CpuTime;
import dev.sluice.client.ClickHouse;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.regex.Pattern;

/**
 * A run of wrk against Sluice, and the arrival of all that it accepted.
 *
 * @param lagSeconds from the last answer to the last row
 * @param sluiceMicros processor time for each request, as is {@code serverMicros}
 */
record Delivery(Wrk.Run run, double lagSeconds, double sluiceMicros, double serverMicros) {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Pattern LAG = Pattern.compile("(?m)^sluice_lag_messages.* ([^ ]+)$");

    static Delivery of(GatewayProcess gateway, ClickHouse db, Wrk wrk, int connections, int seconds)
            throws IOException, InterruptedException {
        double sluiceCpu = CpuTime.of(gateway.worker().pid());
        double serverCpu = CpuTime.of(gateway.engine().pid());
        long counted = accepted(gateway);
        Wrk.Run run = wrk.run(gateway.port(), connections, seconds);
        long ended = System.nanoTime();
        do Thread.sleep(100);
        while (isBehind(gateway) && System.nanoTime() - ended < PATIENCE.toNanos());
        double lag = (System.nanoTime() - ended) / 1e9;

        // Some requests were under way when wrk stopped. The dialect has their exact count.
        long exact = accepted(gateway) - counted;
        long rows = db.query("SELECT count() FROM bets").one(Long.class);
        long requests = rows / wrk.rows();
        if (rows % wrk.rows() != 0
                || requests < run.requests()
                || requests > run.requests() + connections
                || (!wrk.isForAPipeline() && requests != exact))
            throw new IllegalStateException(
                    rows + " rows are stored for " + run.requests() + " answers, of which " + exact + " were queued");
        var delivery = new Delivery(
                run,
                lag,
                1e6 * (CpuTime.of(gateway.worker().pid()) - sluiceCpu) / requests,
                1e6 * (CpuTime.of(gateway.engine().pid()) - serverCpu) / requests);
        db.execute("TRUNCATE TABLE bets"); // Its merges must not weigh on the next run.
        return delivery;
    }

    private static boolean isBehind(GatewayProcess gateway) throws IOException {
        return LAG.matcher(page(gateway.worker().statusPage().resolve("/metrics")))
                .results()
                .anyMatch(lag -> Double.parseDouble(lag.group(1)) > 0);
    }

    private static long accepted(GatewayProcess gateway) throws IOException {
        return Long.parseLong(
                page(gateway.resolve("/metrics")).replaceFirst("(?s).*\nch_received_count (\\d+).*", "$1"));
    }

    private static String page(URI address) throws IOException {
        try (InputStream page = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(page.readAllBytes(), UTF_8);
        }
    }
}
