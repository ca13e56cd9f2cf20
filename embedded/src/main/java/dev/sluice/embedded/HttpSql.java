package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Base64;

/** Runs single statements over HTTP, so that this module needs no client. */
record HttpSql(int httpPort, String user, String password) {
    private static final int TIMEOUT_MILLIS = 120_000;

    static HttpSql of(Engine engine) {
        return new HttpSql(engine.httpPort(), "default", engine.password());
    }

    /** Returns the result as tab-separated text, without the last line break. */
    String run(String sql) {
        try {
            var url =
                    URI.create("http://" + Endpoint.HOST + ":" + httpPort + "/").toURL();
            var request = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
            String login = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
            request.setRequestProperty("Authorization", "Basic " + login);
            request.setRequestProperty("Connection", "close"); // A kept connection would be stale after a restart.
            request.setReadTimeout(TIMEOUT_MILLIS);
            request.setDoOutput(true);
            request.getOutputStream().write(sql.getBytes(UTF_8));
            boolean succeeded = request.getResponseCode() == HttpURLConnection.HTTP_OK;
            try (InputStream body = succeeded ? request.getInputStream() : request.getErrorStream()) {
                String text = body == null ? request.getResponseMessage() : new String(body.readAllBytes(), UTF_8);
                if (!succeeded) {
                    throw new EngineException("The engine refused '" + sql + "': " + text);
                }
                return text.stripTrailing();
            }
        } catch (IOException e) {
            throw new EngineException("Cannot run '" + sql + "' on the engine: " + e, e);
        }
    }
}
