package dev.sluice.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.gateway.delivery.Inserts;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.LocalQueue;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The HTTP server behind {@code POST /pipelines/NAME} and ClickHouse's own dialect. */
public final class Gateway implements AutoCloseable {
    private static final Duration CLOSING_LIMIT = Duration.ofSeconds(5);
    private static final int MAX_LINE_BYTES = 64 << 10;
    private static final int MAX_HEADER_BYTES = 16 << 10;
    /** Each may hold a decompressed body and its rows. */
    private static final int WORKERS = 2;

    private final Vertx vertx;
    private final HttpServer server;
    private final Traffic traffic = new Traffic();
    private final ExecutorService workers = Executors.newFixedThreadPool(
            WORKERS, Thread.ofPlatform().daemon().name("sluice-gateway").factory());

    private Gateway(GatewayOptions options, LocalQueue queue, Set<String> pipelines, @Nullable Inserts inserts)
            throws IOException {
        HttpServerOptions http = httpOptions(options);
        var noFiles =
                new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false);
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setPreferNativeTransport(true)
                .setDisableTCCL(true)
                .setFileSystemOptions(noFiles));
        var callers = new Callers(options.patience());
        vertx.setPeriodic(Math.max(1, options.patience().toMillis() / 20), unused -> callers.closeLate());
        server = vertx.createHttpServer(http)
                .connectionHandler(callers::add)
                .requestHandler(router(options, callers, queue, pipelines, inserts));
    }

    /** Starts to listen for the pipelines alone. */
    public static Gateway start(
            InetSocketAddress address, LocalQueue queue, Set<String> pipelines, @Nullable String token)
            throws IOException {
        return start(new GatewayOptions(address, token), queue, pipelines, null);
    }

    /**
     * Starts to listen.
     *
     * @param pipelines the names of the queues that may be posted to
     * @param inserts takes the inserts in ClickHouse's dialect, if the options have somewhere to forward the rest to
     */
    public static Gateway start(
            GatewayOptions options, LocalQueue queue, Set<String> pipelines, @Nullable Inserts inserts)
            throws IOException {
        InetSocketAddress address = options.listen();
        String shown = address.getHostString() + ":" + address.getPort();
        if (address.isUnresolved()) throw new IOException("cannot listen on " + shown + ": unknown host");
        // ClickHouse's own passwords guard its dialect.
        boolean dialectOnly = pipelines.isEmpty() && inserts != null;
        if (options.token() == null && !dialectOnly && !address.getAddress().isLoopbackAddress()) {
            throw new RefusedException(
                    "anyone who can reach " + shown + " could write to the tables; set gateway.token");
        }
        var gateway = new Gateway(options, queue, pipelines, inserts);
        try {
            join(gateway.server.listen(address.getPort(), address.getAddress().getHostAddress()));
            return gateway;
        } catch (CompletionException e) {
            join(gateway.vertx.close());
            throw new IOException(
                    "cannot listen on " + shown + ": "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    private static HttpServerOptions httpOptions(GatewayOptions options) throws IOException {
        var http = new HttpServerOptions()
                .setHandle100ContinueAutomatically(true)
                .setHttp2ClearTextEnabled(false)
                .setMaxInitialLineLength(MAX_LINE_BYTES)
                .setMaxHeaderSize(MAX_HEADER_BYTES)
                .setMaxChunkSize(64 << 10)
                // Each of these would put a handler in the way of every request.
                .setPerFrameWebSocketCompressionSupported(false)
                .setPerMessageWebSocketCompressionSupported(false)
                .setTcpKeepAlive(true);
        GatewayOptions.Tls tls = options.tls();
        return tls == null ? http : http.setSsl(true).setKeyCertOptions(tls.read());
    }

    private Handler<HttpServerRequest> router(
            GatewayOptions options, Callers callers, LocalQueue queue, Set<String> names, @Nullable Inserts inserts) {
        var budget = new Semaphore(Upload.BUDGET_BYTES);
        var pipelines = new PipelineEndpoint(queue, names, options.token(), budget);
        GatewayOptions.Forwarding forwarding = options.forwarding();
        if (inserts == null || forwarding == null) return request -> pipelines.handle(request, callers.of(request));
        var answers = new DialectAnswers(traffic);
        var forwarder = new Forwarder(vertx, forwarding, answers);
        var pages = new BulkPages(inserts, forwarder, traffic, options.metricsPrefix());
        var dialect = new DialectEndpoint(inserts, forwarder, answers, forwarding.anonymous(), budget, workers);
        return request -> {
            Caller caller = callers.of(request);
            if (PipelineEndpoint.isFor(request)) pipelines.handle(request, caller);
            else if (!pages.serve(request)) dialect.handle(request, caller);
        };
    }

    public int port() {
        return server.actualPort();
    }

    public Traffic traffic() {
        return traffic;
    }

    /** Takes no new requests, and gives those that are under way a few seconds to get their answers. */
    @Override
    public void close() {
        join(server.shutdown(CLOSING_LIMIT.toMillis(), TimeUnit.MILLISECONDS));
        join(vertx.close());
        workers.shutdownNow();
    }

    private static <T> T join(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
