package dev.sluice.app.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.client.ClickHouse;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.SocketException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server on {@code admin.listen}. It shares no thread with the gateway, so a busy gateway fails no probe. */
public final class Admin implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Admin.class);
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'";

    @SuppressWarnings("ArrayRecordComponent") // Answers are never compared.
    private record Answer(int status, String type, byte[] body) {
        static Answer text(int status, String line) {
            return new Answer(status, "text/plain", (line + "\n").getBytes(UTF_8));
        }
    }

    /** Loaded by the first request that needs it. */
    private static final class Json {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }

    private final HttpServer server;
    private final Monitor monitor;
    private final Metrics metrics;

    private Admin(HttpServer server, Monitor monitor) {
        this.server = server;
        this.monitor = monitor;
        metrics = new Metrics(monitor::report);
    }

    /** Starts to listen. The tables are looked at through {@code db}. */
    public static Admin start(InetSocketAddress address, Watched service, ClickHouse db) throws IOException {
        // Or a peer that never finishes its request would hold a socket for ever.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "30");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "30");
        HttpServer server;
        try {
            server = HttpServer.create(address, 0);
        } catch (SocketException e) {
            throw new IOException(
                    "admin.listen: cannot listen on %s:%d: %s"
                            .formatted(address.getHostString(), address.getPort(), e.getMessage()),
                    e);
        }
        var admin = new Admin(server, Monitor.start(service, new Inspector(db)));
        server.createContext("/", admin::handle);
        server.setExecutor(Thread::startVirtualThread);
        server.start();
        LOG.info(
                "the status page is at http://{}:{}/",
                address.getHostString().replaceFirst(".*:.*", "[$0]"),
                server.getAddress().getPort());
        return admin;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            boolean head = exchange.getRequestMethod().equals("HEAD");
            Answer answer = head || exchange.getRequestMethod().equals("GET")
                    ? answer(exchange.getRequestURI().getPath())
                    : Answer.text(405, "use GET");
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", answer.type + "; charset=utf-8");
            headers.set("Allow", "GET, HEAD");
            headers.set("Cache-Control", "no-store");
            headers.set("Content-Security-Policy", POLICY);
            headers.set("X-Content-Type-Options", "nosniff");
            exchange.sendResponseHeaders(answer.status, head ? -1 : answer.body.length);
            if (!head) exchange.getResponseBody().write(answer.body);
        }
    }

    private Answer answer(String path) throws IOException {
        return switch (path) {
            case "/" -> asset("index.html", "text/html");
            case "/page.css" -> asset("page.css", "text/css");
            case "/page.js" -> asset("page.js", "text/javascript");
            case "/status.json" -> new Answer(200, "application/json", Json.MAPPER.writeValueAsBytes(monitor.report()));
            case "/metrics" -> new Answer(200, "text/plain; version=0.0.4", metrics.scrape());
            case "/health" -> Answer.text(200, "ok");
            case "/ready" ->
                monitor.notReadyBecause()
                        .map(reason -> Answer.text(503, reason))
                        .orElse(Answer.text(200, "ready"));
            default -> Answer.text(404, "the paths are /, /status.json, /metrics, /health and /ready");
        };
    }

    private static Answer asset(String name, String type) throws IOException {
        try (InputStream in = requireNonNull(Admin.class.getResourceAsStream(name))) {
            return new Answer(200, type, in.readAllBytes());
        }
    }

    @Override
    public void close() {
        server.stop(0);
        monitor.close();
    }
}
