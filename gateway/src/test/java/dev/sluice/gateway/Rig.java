package dev.sluice.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.gateway.GatewayOptions.Forwarding;
import dev.sluice.gateway.GatewayOptions.Server;
import dev.sluice.gateway.delivery.InsertOptions;
import dev.sluice.gateway.delivery.Inserts;
import dev.sluice.gateway.dialect.Login;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.pipeline.state.StateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** A gateway before a real engine, and a sender to it. Change the fields before {@link #start}. */
final class Rig implements AutoCloseable {
    static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    String url;
    List<Integer> httpPorts;
    Login login;
    Login anonymous = Login.DEFAULT;
    Duration batchWait = Duration.ofMillis(20);
    Duration patience = GatewayOptions.DEFAULT_PATIENCE;
    Duration tokensKept = Duration.ofDays(1);
    long queueBytes = 1 << 28;
    String key;
    GatewayOptions.Tls tls;

    final Path dir;
    LocalQueue queue;
    Inserts inserts;
    Gateway gateway;

    private final String database;
    private StateFolder state;

    Rig(Path dir, String url, int httpPort, String password, String database) {
        this.dir = dir;
        this.url = url;
        this.database = database;
        httpPorts = List.of(httpPort);
        login = new Login("default", password);
    }

    /** Stops it first if it runs. */
    Rig start() throws IOException {
        close();
        state = StateFolder.open(dir);
        queue = state.queue(queueBytes);
        var batch = new BatchLimits(500_000, 32 << 20, batchWait);
        inserts = new Inserts(state, queue, () -> ClickHouse.builder(url), new InsertOptions(batch, tokensKept, key));
        List<Server> servers = httpPorts.stream()
                .map(port -> new Server("127.0.0.1", port, false))
                .toList();
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        var options = new GatewayOptions(address, null, tls, new Forwarding(servers, anonymous, true), "", patience);
        gateway = Gateway.start(options, queue, Set.of(), inserts);
        return this;
    }

    static String query(String sql) {
        return "query=" + URLEncoder.encode(sql, UTF_8);
    }

    /** With no credentials and no database. */
    HttpRequest.Builder bare(String target) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + gateway.port() + target))
                .timeout(Duration.ofSeconds(60));
    }

    HttpRequest.Builder request(String parameters) {
        return bare("/?" + parameters).header("Authorization", login.basic()).header("X-ClickHouse-Database", database);
    }

    HttpResponse<String> post(String parameters, String body) {
        return send(request(parameters), body.getBytes(UTF_8));
    }

    /** Sends the same to ClickHouse itself. */
    HttpResponse<byte[]> direct(String parameters, byte[] body) {
        URI server = URI.create("http://127.0.0.1:" + httpPorts.getLast() + "/?" + parameters);
        return exchange(request("").uri(server).POST(BodyPublishers.ofByteArray(body)), BodyHandlers.ofByteArray());
    }

    static HttpResponse<String> send(HttpRequest.Builder request, byte[] body) {
        return send(request.POST(BodyPublishers.ofByteArray(body)));
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        return exchange(request, BodyHandlers.ofString());
    }

    private static <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler) {
        try {
            return HTTP.send(request.build(), handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Posts an insert that must go into the queue. */
    void insert(String parameters, String body) {
        insert(request(parameters), body.getBytes(UTF_8));
    }

    void insert(HttpRequest.Builder request, byte[] body) {
        long before = gateway.traffic().count(Traffic.Fate.ACCEPTED);
        HttpResponse<String> answer = send(request, body);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        assertThat(gateway.traffic().count(Traffic.Fate.ACCEPTED))
                .as("queued, and not forwarded")
                .isGreaterThan(before);
    }

    void awaitDelivery() {
        await(() -> {
            try {
                return queue.backlog().isEmpty();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    void awaitPause() {
        await(() -> inserts.groups().stream().anyMatch(group -> group.pausedBecause() != null));
    }

    void await(BooleanSupplier condition) {
        for (int waited = 0; !condition.getAsBoolean(); waited += 5) {
            if (waited > 30_000) throw new AssertionError("waited in vain, with " + inserts.groups());
            try {
                Thread.sleep(5);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (gateway != null) gateway.close();
        if (inserts != null) inserts.close();
        if (queue != null) queue.close();
        if (state != null) state.close();
        gateway = null;
        inserts = null;
        queue = null;
        state = null;
    }
}
