package dev.sluice.gateway;

import dev.sluice.gateway.delivery.Inserts;
import dev.sluice.gateway.dialect.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;

/** Gives the answers that ClickHouse's clients expect, and counts them. */
record DialectAnswers(Traffic traffic) {
    private static final CharSequence SUMMARY = HttpHeaders.createOptimized("X-ClickHouse-Summary");

    void accept(HttpServerRequest request, Inserts.Accepted accepted, String queryId) {
        traffic.add(Traffic.Fate.ACCEPTED);
        if (accepted.duplicate()) traffic.add(Traffic.Fate.DUPLICATE);
        HttpServerResponse response = request.response();
        if (response.closed()) return;
        // It is the sender's own text.
        if (!queryId.isEmpty() && queryId.chars().allMatch(symbol -> symbol >= ' ' && symbol <= '~'))
            response.putHeader("X-ClickHouse-Query-Id", queryId);
        response.putHeader(SUMMARY, "{\"written_rows\":\"" + accepted.rows() + "\"}")
                .end();
    }

    void refuse(HttpServerRequest request, Refusal refusal) {
        traffic.add(refusal);
        HttpServerResponse response = request.response();
        if (response.closed()) return;
        // Some clients never retry an answer that has an exception's code.
        if (refusal.isTemporary()) response.putHeader(HttpHeaders.RETRY_AFTER, "1");
        else response.putHeader("X-ClickHouse-Exception-Code", Integer.toString(refusal.code()));
        response.setStatusCode(refusal.status())
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=UTF-8")
                .end(refusal.text());
    }
}
