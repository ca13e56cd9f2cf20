package dev.sluice.gateway;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The open connections. A limit on silence alone would let a sender keep one for ever with a byte now and then. */
final class Callers {
    private static final int MAX_CONNECTIONS = 10_000;

    private final IdentityHashMap<HttpConnection, Caller> open = new IdentityHashMap<>();
    private final long patienceNanos;

    Callers(Duration patience) {
        patienceNanos = patience.toNanos();
    }

    void add(HttpConnection connection) {
        if (open.size() >= MAX_CONNECTIONS) {
            connection.close();
            return;
        }
        open.put(connection, new Caller());
        connection.closeHandler(unused -> open.remove(connection));
    }

    /** The caller of a request whose head has just arrived. */
    Caller of(HttpServerRequest request) {
        Caller known = open.get(request.connection());
        Caller caller = known == null ? new Caller() : known;
        caller.await();
        request.response().bodyEndHandler(unused -> caller.await());
        return caller;
    }

    void closeLate() {
        List<HttpConnection> late = open.entrySet().stream()
                .filter(entry -> entry.getValue().isLate(patienceNanos))
                .map(Map.Entry::getKey)
                .toList();
        late.forEach(HttpConnection::close);
    }
}
