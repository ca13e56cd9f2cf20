package dev.sluice.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.gateway.GatewayOptions.Server;
import dev.sluice.gateway.dialect.Login;
import dev.sluice.gateway.dialect.Refusal;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Streams a request to ClickHouse and its answer back. A request that may have reached a server is never sent to another. */
final class Forwarder {
    private static final int MAX_CONNECTIONS = 256;
    private static final int MAX_WAITING = 1024;
    /** It also ends an answer that its client does not read. */
    private static final Duration SILENCE_LIMIT = Duration.ofHours(1);

    private static final int CONNECT_MILLIS = 5000;
    /** Below the shortest time for which any release of ClickHouse keeps a connection. */
    private static final int KEEP_ALIVE_SECONDS = 2;
    /** A slow query's progress comes as one header after another. */
    private static final int MAX_HEADER_BYTES = 1 << 20;

    private static final int NETWORK_ERROR = 210;
    private static final List<String> OF_ONE_HOP = List.of(
            "Connection", "Keep-Alive", "Transfer-Encoding", "TE", "Upgrade", "Proxy-Authorization", "Expect", "Host");
    private static final Pattern LOGIN_IN_URL = Pattern.compile("(^|&)(user|password)=");

    private final GatewayOptions.Forwarding options;
    private final HttpClient client;
    private final DialectAnswers answers;
    private final Set<Server> unreachable = ConcurrentHashMap.newKeySet();
    /** The server that last connected. */
    private int preferred;

    Forwarder(Vertx vertx, GatewayOptions.Forwarding options, DialectAnswers answers) {
        this.options = options;
        this.answers = answers;
        client = vertx.createHttpClient(
                new HttpClientOptions()
                        .setConnectTimeout(CONNECT_MILLIS)
                        .setIdleTimeout((int) SILENCE_LIMIT.toSeconds())
                        .setKeepAliveTimeout(KEEP_ALIVE_SECONDS)
                        .setMaxHeaderSize(MAX_HEADER_BYTES)
                        .setTrustAll(!options.verifiesTls())
                        .setVerifyHost(options.verifiesTls()),
                new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS).setMaxWaitQueueSize(MAX_WAITING));
    }

    int servers() {
        return options.servers().size();
    }

    /** How many servers failed their last connection. */
    int unreachable() {
        return unreachable.size();
    }

    /** The future ends once the body is no longer needed. It is null if it has yet to be read from the request. */
    Future<?> forward(HttpServerRequest request, byte @Nullable [] body) {
        if (body == null) request.pause();
        return connect(request, preferred, servers())
                .onFailure(unused -> refuse(request, Refusal.unavailable("ClickHouse cannot be reached")))
                .compose(onward -> send(request, body, onward)
                        .onSuccess(answer -> relay(answer, request))
                        .onFailure(e -> refuse(
                                request,
                                new Refusal(502, NETWORK_ERROR, "ClickHouse did not answer, and may have run it"))));
    }

    private void refuse(HttpServerRequest request, Refusal refusal) {
        if (!request.isEnded()) request.resume();
        answers.refuse(request, refusal);
    }

    private Future<HttpClientRequest> connect(HttpServerRequest request, int index, int triesLeft) {
        Server server = options.servers().get(index);
        var target = new RequestOptions()
                .setHost(server.host())
                .setPort(server.port())
                .setSsl(server.tls())
                .setMethod(request.method())
                .setURI(request.path() + (request.query() == null ? "" : "?" + request.query()));
        return client.request(target)
                .onSuccess(unused -> {
                    preferred = index;
                    unreachable.remove(server);
                })
                .recover(failure -> {
                    unreachable.add(server);
                    return triesLeft == 1
                            ? Future.failedFuture(failure)
                            : connect(request, (index + 1) % servers(), triesLeft - 1);
                });
    }

    private Future<HttpClientResponse> send(
            HttpServerRequest request, byte @Nullable [] body, HttpClientRequest onward) {
        if (request.response().closed()) return onward.reset().compose(unused -> Future.failedFuture("abandoned"));
        answers.traffic().add(Traffic.Fate.FORWARDED);
        copy(request.headers(), onward.headers());
        if (!options.anonymous().equals(Login.DEFAULT) && !hasLogin(request))
            onward.putHeader(HttpHeaders.AUTHORIZATION, options.anonymous().basic());
        request.response().closeHandler(unused -> onward.reset());
        if (body != null) return onward.send(Buffer.buffer(body));
        onward.setChunked(request.headers().contains(HttpHeaders.TRANSFER_ENCODING));
        // A body that breaks off must not look whole.
        request.pipe().endOnFailure(false).to(onward).onFailure(unused -> onward.reset());
        return onward.response();
    }

    private static boolean hasLogin(HttpServerRequest request) {
        return request.headers().contains(HttpHeaders.AUTHORIZATION)
                || request.headers().contains("X-ClickHouse-User")
                || request.headers().contains("X-ClickHouse-Key")
                || LOGIN_IN_URL.matcher(requireNonNullElse(request.query(), "")).find();
    }

    private static void relay(HttpClientResponse answer, HttpServerRequest request) {
        HttpServerResponse response = request.response().setStatusCode(answer.statusCode());
        copy(answer.headers(), response.headers());
        if (!answer.headers().contains(HttpHeaders.CONTENT_LENGTH)
                && !request.method().equals(HttpMethod.HEAD)) response.setChunked(true);
        // ClickHouse reports a late error by breaking off, so that must reach the client too.
        answer.pipe()
                .endOnFailure(false)
                .to(response)
                .onFailure(unused -> request.connection().close());
    }

    private static void copy(MultiMap from, MultiMap to) {
        to.addAll(from);
        OF_ONE_HOP.forEach(to::remove);
    }
}
