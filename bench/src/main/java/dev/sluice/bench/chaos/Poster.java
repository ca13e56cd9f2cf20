package dev.sluice.bench.chaos;

import dev.sluice.bench.gateway.GatewayProcess;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.UUID;

/** Sends inserts to the gateway as a careful sender does: each under a token of its own, until it is acknowledged. */
final class Poster implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final GatewayProcess gateway;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    Poster(GatewayProcess gateway) {
        this.gateway = gateway;
    }

    void post(String format, String data) throws IOException, InterruptedException {
        String target = gateway.insertTarget(format) + "&insert_deduplication_token=" + UUID.randomUUID();
        HttpRequest request = HttpRequest.newBuilder(gateway.resolve(target))
                .timeout(PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofString(data))
                .build();
        for (long start = System.nanoTime(); System.nanoTime() - start < PATIENCE.toNanos(); Thread.sleep(50)) {
            HttpResponse<String> answer;
            try {
                answer = http.send(request, HttpResponse.BodyHandlers.ofString());
            } catch (IOException restarting) {
                continue;
            }
            if (answer.statusCode() == 200) return;
            if (answer.statusCode() != 503) throw new IOException("the gateway answered " + answer.body());
        }
        throw new IOException("the gateway accepts nothing");
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
