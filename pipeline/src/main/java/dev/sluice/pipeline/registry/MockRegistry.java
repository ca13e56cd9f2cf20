package dev.sluice.pipeline.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A schema registry for tests and benchmarks, on a free loopback port. It only serves what it is given. */
public final class MockRegistry implements AutoCloseable {
    private record Reply(int status, String body) {}

    private static final Reply NO_SCHEMA = new Reply(404, "{\"error_code\":40403,\"message\":\"Schema not found\"}");
    private static final Reply NO_SUBJECT = new Reply(404, "{\"error_code\":40401,\"message\":\"Subject not found\"}");
    private static final Reply NO_PATH = new Reply(404, "{\"error_code\":404,\"message\":\"HTTP 404 Not Found\"}");
    private static final Reply FAILURE =
            new Reply(500, "{\"error_code\":50001,\"message\":\"Error in the data store\"}");

    final HttpServer server;
    private final Map<String, Reply> replies = new ConcurrentHashMap<>();
    private final AtomicInteger lastId = new AtomicInteger();
    private final AtomicInteger requests = new AtomicInteger();
    private volatile boolean failing;

    public MockRegistry() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::answer);
        server.start();
    }

    /** A message in the Confluent wire format. */
    public static byte[] frame(int schemaId, byte[] payload) {
        return ByteBuffer.allocate(5 + payload.length)
                .put((byte) 0)
                .putInt(schemaId)
                .put(payload)
                .array();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Adds a schema of the type AVRO, JSON or PROTOBUF, and returns its id. Ids count up from 1. */
    public int register(String type, String schema) {
        ObjectNode body = JsonNodeFactory.instance.objectNode().put("schema", schema);
        if (!type.equals("AVRO")) body.put("schemaType", type);
        int id = lastId.incrementAndGet();
        reply("/schemas/ids/" + id, 200, body.toString());
        return id;
    }

    /** Makes every request fail, or ends that. */
    public void setFailing(boolean value) {
        failing = value;
    }

    /** How many requests have come. */
    public int requests() {
        return requests.get();
    }

    void reply(String pathAndQuery, int status, String body) {
        replies.put(pathAndQuery, new Reply(status, body));
    }

    void answer(HttpExchange exchange) throws IOException {
        requests.incrementAndGet();
        String path = exchange.getRequestURI().toString();
        Reply absent = path.startsWith("/schemas/") ? NO_SCHEMA : path.startsWith("/subjects/") ? NO_SUBJECT : NO_PATH;
        Reply reply = failing ? FAILURE : replies.getOrDefault(path, absent);
        byte[] body = reply.body.getBytes(UTF_8);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
            // On a connection that stays open, the body would wait 40 ms for the headers to be acknowledged.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(reply.status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
