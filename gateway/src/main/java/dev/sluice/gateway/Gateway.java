package dev.sluice.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.LocalQueue;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The HTTP server behind {@code POST /pipelines/NAME}. */
public final class Gateway implements AutoCloseable {
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(60);
    private static final Duration CLOSING_LIMIT = Duration.ofSeconds(5);

    private final Vertx vertx;
    private final HttpServer server;

    private Gateway(Vertx vertx, HttpServer server) {
        this.vertx = vertx;
        this.server = server;
    }

    /**
     * Starts to listen.
     *
     * @param pipelines the names of the queues that may be posted to
     * @param token what senders must present as a bearer token; it may be null only on a loopback address
     */
    public static Gateway start(
            InetSocketAddress address, LocalQueue queue, Set<String> pipelines, @Nullable String token)
            throws IOException {
        String shown = address.getHostString() + ":" + address.getPort();
        if (address.isUnresolved()) throw new IOException("cannot listen on " + shown + ": unknown host");
        if (token == null && !address.getAddress().isLoopbackAddress()) {
            throw new RefusedException(
                    "anyone who can reach " + shown + " could write to the tables; set gateway.token");
        }
        var noFiles =
                new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false);
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setFileSystemOptions(noFiles));
        var options = new HttpServerOptions()
                .setHandle100ContinueAutomatically(true)
                .setHttp2ClearTextEnabled(false)
                .setIdleTimeout((int) IDLE_LIMIT.toSeconds());
        try {
            return new Gateway(
                    vertx,
                    join(vertx.createHttpServer(options)
                            .requestHandler(new PipelineEndpoint(queue, pipelines, token))
                            .listen(address.getPort(), address.getAddress().getHostAddress())));
        } catch (CompletionException e) {
            join(vertx.close());
            throw new IOException(
                    "cannot listen on " + shown + ": "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    public int port() {
        return server.actualPort();
    }

    /** Takes no new requests, and gives those that are under way a few seconds to get their answers. */
    @Override
    public void close() {
        join(server.shutdown(CLOSING_LIMIT.toMillis(), TimeUnit.MILLISECONDS));
        join(vertx.close());
    }

    private static <T> T join(io.vertx.core.Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
