package dev.sluice.gateway;

import dev.sluice.gateway.delivery.Delivered;
import dev.sluice.gateway.delivery.Inserts;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;

/** {@code /status} and {@code /metrics}, as the probes and dashboards that were made for clickhouse-bulk read them. */
record BulkPages(Inserts inserts, Forwarder forwarder, Traffic traffic, String prefix) {
    /** Answers the request if it is for one of them, and says whether it was. */
    boolean serve(HttpServerRequest request) {
        if (!request.method().equals(HttpMethod.GET)) return false;
        if ("/status".equals(request.path())) return send(request, "application/json", "{\"status\":\"ok\"}\n");
        return "/metrics".equals(request.path()) && send(request, "text/plain; version=0.0.4", metrics());
    }

    private static boolean send(HttpServerRequest request, String type, String text) {
        request.response().putHeader(HttpHeaders.CONTENT_TYPE, type).end(text);
        return true;
    }

    private String metrics() {
        Delivered delivered = inserts.delivered();
        long paused = inserts.groups().stream()
                .filter(group -> group.pausedBecause() != null)
                .count();
        int bad = inserts.isServerUp() ? forwarder.unreachable() : forwarder.servers();
        return metric("ch_received_count", "counter", "Inserts accepted", traffic.count(Traffic.Fate.ACCEPTED))
                + metric("ch_sent_count", "counter", "Batches delivered", delivered.batches())
                + metric("ch_dump_count", "counter", "Inserts set aside as dead letters", delivered.deadLetters())
                + metric("ch_queued_dumps", "gauge", "Groups whose delivery is paused", paused)
                + metric("ch_good_servers", "gauge", "Servers that last answered", forwarder.servers() - bad)
                + metric("ch_bad_servers", "gauge", "Servers that did not", bad);
    }

    private String metric(String name, String type, String help, long value) {
        String full = prefix + name;
        return "# HELP " + full + " " + help + "\n# TYPE " + full + " " + type + "\n" + full + " " + value + "\n";
    }
}
