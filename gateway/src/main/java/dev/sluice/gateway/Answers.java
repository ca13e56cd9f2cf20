package dev.sluice.gateway;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;

/** The gateway's answers, each a line of JSON. */
final class Answers {
    private Answers() {}

    static void accept(HttpServerRequest request, int messages, boolean duplicate) {
        send(request, 200, "{\"accepted\":" + messages + (duplicate ? ",\"duplicate\":true}" : "}"));
    }

    /** 503 and not 429, because senders discard their data on most 4xx answers. */
    static void busy(HttpServerRequest request, String reason) {
        request.response().putHeader(HttpHeaders.RETRY_AFTER, "1");
        refuse(request, 503, reason);
    }

    static void refuse(HttpServerRequest request, int status, String reason) {
        send(request, status, new JsonObject().put("error", reason).encode());
    }

    private static void send(HttpServerRequest request, int status, String json) {
        if (request.response().closed()) return;
        request.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                .end(json + "\n");
    }
}
