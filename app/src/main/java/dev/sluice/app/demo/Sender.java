package dev.sluice.app.demo;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Posts bets, with a bad message now and then. It repeats a request under the same key until it is accepted. */
public final class Sender implements AutoCloseable {
    private static final List<String> BAD_MESSAGES = List.of(
            "{\"bet_id\":1,\"amount\":",
            "{\"bet_id\":2,\"amount\":12.345}",
            "{\"bet_id\":3,\"created_at\":\"03/04/2025\"}",
            "{\"bet_id\":4,\"player_id\":-7}");

    private static final int REQUESTS_PER_BAD_MESSAGE = 40;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final URI endpoint;
    private final Bets bets;
    private final int betsPerRequest;
    private final Duration interval;
    private final Thread thread = Thread.ofPlatform().daemon().name("sender").unstarted(this::sendUntilStopped);
    private final AtomicLong accepted = new AtomicLong();
    private volatile boolean stopping;
    private volatile @Nullable Exception failure;

    /** Starts to send one request every {@code interval}. */
    public static Sender start(URI endpoint, Bets bets, int betsPerRequest, Duration interval) {
        var sender = new Sender(endpoint, bets, betsPerRequest, interval);
        sender.thread.start();
        return sender;
    }

    private Sender(URI endpoint, Bets bets, int betsPerRequest, Duration interval) {
        this.endpoint = endpoint;
        this.bets = bets;
        this.betsPerRequest = betsPerRequest;
        this.interval = interval;
    }

    /** The messages, good and bad, that have been answered with 200. */
    public long accepted() {
        return accepted.get();
    }

    /** Sends no new request, and waits until the last one is accepted. */
    public void finish() throws IOException, InterruptedException {
        stopping = true;
        thread.join();
        if (failure != null) throw new IOException("the worker does not accept messages: " + failure, failure);
    }

    private void sendUntilStopped() {
        try {
            for (int request = 0; !stopping; request++) {
                long due = System.nanoTime() + interval.toNanos();
                var body = new StringBuilder();
                boolean withBad = request % REQUESTS_PER_BAD_MESSAGE == 0;
                if (withBad)
                    body.append(BAD_MESSAGES.get(request / REQUESTS_PER_BAD_MESSAGE % BAD_MESSAGES.size()))
                            .append('\n');
                for (int i = 0; i < betsPerRequest; i++) bets.appendTo(body);
                post("request-" + request, body.toString());
                accepted.addAndGet(betsPerRequest + (withBad ? 1 : 0));
                Thread.sleep(Duration.ofNanos(due - System.nanoTime()));
            }
        } catch (IOException | InterruptedException e) {
            failure = e;
        }
    }

    private void post(String key, String body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(endpoint)
                .header("Idempotency-Key", key)
                .timeout(PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
                if (response.statusCode() == 200) return;
                throw new IOException(response.statusCode() + " " + response.body());
            } catch (IOException e) {
                if (System.nanoTime() - deadline > 0) throw e;
                Thread.sleep(50);
            }
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        http.shutdownNow();
    }
}
