package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;

/** Runs single statements over HTTP, so that this module needs no client. */
record HttpSql(int httpPort, String user, String password) {
    static HttpSql of(Engine engine) {
        return new HttpSql(engine.httpPort(), "default", engine.password());
    }

    /** Returns the result as tab-separated text, without the last line break. */
    String run(String sql) {
        String login = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
        var request = HttpRequest.newBuilder(URI.create("http://" + Endpoint.HOST + ":" + httpPort + "/"))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Authorization", "Basic " + login)
                .timeout(Duration.ofMinutes(2))
                .POST(HttpRequest.BodyPublishers.ofString(sql))
                .build();
        // A client for each statement, because a kept connection would be stale after a restart.
        try (var client =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            var response = client.send(request, HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != 200) {
                throw new EngineException("The engine refused '" + sql + "': " + response.body());
            }
            return response.body().stripTrailing();
        } catch (IOException e) {
            throw new EngineException("Cannot run '" + sql + "' on the engine: " + e, e);
        } catch (InterruptedException e) {
            throw EngineException.interrupted("running '" + sql + "'", e);
        }
    }
}
