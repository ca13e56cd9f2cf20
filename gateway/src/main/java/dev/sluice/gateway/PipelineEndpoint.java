package dev.sluice.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.pipeline.state.LocalQueue;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.security.MessageDigest;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Decides from a request's head whether its body is wanted. */
final class PipelineEndpoint implements Handler<HttpServerRequest> {
    private static final String PREFIX = "/pipelines/";
    private static final int MAX_KEY_LENGTH = 255;

    private final LocalQueue queue;
    private final Set<String> pipelines;
    private final @Nullable String token;
    private final Semaphore bytesInFlight = new Semaphore(2 * Upload.MAX_BYTES);

    PipelineEndpoint(LocalQueue queue, Set<String> pipelines, @Nullable String token) {
        this.queue = queue;
        this.pipelines = Set.copyOf(pipelines);
        this.token = token;
    }

    @Override
    public void handle(HttpServerRequest request) {
        String path = requireNonNullElse(request.path(), "");
        String pipeline = path.startsWith(PREFIX) ? path.substring(PREFIX.length()) : "";
        String encoding = request.getHeader(HttpHeaders.CONTENT_ENCODING);
        String key = request.getHeader("Idempotency-Key");
        if (!isAuthorized(request)) {
            request.response().putHeader("WWW-Authenticate", "Bearer");
            Answers.refuse(request, 401, "the bearer token is missing or wrong");
        } else if (!pipelines.contains(pipeline)) {
            Answers.refuse(
                    request,
                    404,
                    "no such pipeline; post to /pipelines/NAME, where NAME is one of: "
                            + String.join(", ", new TreeSet<>(pipelines)));
        } else if (!request.method().equals(HttpMethod.POST)) {
            request.response().putHeader("Allow", "POST");
            Answers.refuse(request, 405, "use POST");
        } else if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            Answers.refuse(request, 415, "a compressed body is not supported");
        } else if (key != null && (key.isEmpty() || key.length() > MAX_KEY_LENGTH)) {
            Answers.refuse(request, 400, "an Idempotency-Key must have 1 to " + MAX_KEY_LENGTH + " characters");
        } else {
            new Upload(request, bytesInFlight, parcel -> queue.offer(pipeline, parcel, key)).receive();
        }
    }

    private boolean isAuthorized(HttpServerRequest request) {
        if (token == null) return true;
        String[] given = requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), "")
                .split(" ", 2);
        return given.length == 2
                && given[0].equalsIgnoreCase("Bearer")
                && MessageDigest.isEqual(given[1].getBytes(UTF_8), token.getBytes(UTF_8));
    }
}
