package dev.sluice.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.gateway.dialect.Refusal;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.KeyReusedException;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.pipeline.state.Parcel;
import dev.sluice.pipeline.state.QueueFullException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** {@code POST /pipelines/NAME}. */
final class PipelineEndpoint {
    private static final String PREFIX = "/pipelines/";
    private static final int MAX_KEY_LENGTH = 255;

    private final LocalQueue queue;
    private final Set<String> pipelines;
    private final @Nullable String token;
    private final Semaphore budget;

    PipelineEndpoint(LocalQueue queue, Set<String> pipelines, @Nullable String token, Semaphore budget) {
        this.budget = budget;
        this.queue = queue;
        this.pipelines = Set.copyOf(pipelines);
        this.token = token;
    }

    static boolean isFor(HttpServerRequest request) {
        return requireNonNullElse(request.path(), "").startsWith(PREFIX);
    }

    void handle(HttpServerRequest request, Caller caller) {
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
        } else if (requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_TYPE), "")
                .startsWith("multipart/")) {
            Answers.refuse(
                    request,
                    415,
                    "a form is not supported; send the JSON itself as the body, as with curl --data-binary @FILE");
        } else if (key != null && (key.isEmpty() || key.length() > MAX_KEY_LENGTH)) {
            Answers.refuse(request, 400, "an Idempotency-Key must have 1 to " + MAX_KEY_LENGTH + " characters");
        } else {
            var upload =
                    new Upload(request, caller, budget, Message.MAX_KEPT_BYTES, refusal -> refuse(request, refusal));
            upload.receive(body -> offer(request, body, pipeline, key).onComplete(done -> upload.release()));
        }
    }

    private Future<?> offer(HttpServerRequest request, byte[] body, String pipeline, @Nullable String key) {
        Parcel parcel;
        try {
            parcel = Parcel.ofJson(body);
        } catch (RefusedException | IOException e) {
            Answers.refuse(request, 400, requireNonNull(e.getMessage()));
            return Future.succeededFuture();
        }
        return Future.fromCompletionStage(queue.offer(pipeline, parcel, key), Vertx.currentContext())
                .andThen(answer -> {
                    if (answer.succeeded()) Answers.accept(request, parcel.count(), !answer.result());
                    else refuse(request, answer.cause());
                });
    }

    private static void refuse(HttpServerRequest request, Throwable cause) {
        String reason = requireNonNullElse(cause.getMessage(), "");
        switch (cause) {
            case CompletionException wrapped -> refuse(request, requireNonNull(wrapped.getCause()));
            case Refusal refusal when !refusal.isTemporary() -> Answers.refuse(request, refusal.status(), reason);
            case Refusal refusal -> Answers.busy(request, reason);
            case KeyReusedException reused ->
                Answers.refuse(request, 422, "this Idempotency-Key was already used for other messages");
            case QueueFullException full -> Answers.busy(request, reason);
            default -> Answers.busy(request, "the queue cannot be written; see Sluice's log");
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
