package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.sql.Sql;
import dev.sluice.gateway.delivery.Inserts;
import dev.sluice.gateway.dialect.InsertRequest;
import dev.sluice.gateway.dialect.Login;
import dev.sluice.gateway.dialect.NotQueueableException;
import dev.sluice.gateway.dialect.Refusal;
import dev.sluice.gateway.dialect.RequestHead;
import dev.sluice.pipeline.source.Message;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** ClickHouse's HTTP interface: inserts go into the queue, and everything else is forwarded. */
final class DialectEndpoint {
    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
    /** A larger body, or a compressed one, would keep the event loop from the others. */
    private static final int MAX_INLINE_BYTES = 16 << 10;

    private static final int MAX_LOGGED_REASONS = 100;
    private static final Executor INLINE = Runnable::run;
    private static final CharSequence USER = HttpHeaders.createOptimized("X-ClickHouse-User");
    private static final CharSequence KEY = HttpHeaders.createOptimized("X-ClickHouse-Key");
    private static final CharSequence DATABASE = HttpHeaders.createOptimized("X-ClickHouse-Database");
    private static final CharSequence CERTIFICATE = HttpHeaders.createOptimized("X-ClickHouse-SSL-Certificate-Auth");

    private final Inserts inserts;
    private final Forwarder forwarder;
    private final DialectAnswers answers;
    private final Login anonymous;
    private final Semaphore budget;
    private final Executor workers;
    private final Set<String> logged = new HashSet<>();

    DialectEndpoint(
            Inserts inserts,
            Forwarder forwarder,
            DialectAnswers answers,
            Login anonymous,
            Semaphore budget,
            Executor workers) {
        this.inserts = inserts;
        this.forwarder = forwarder;
        this.answers = answers;
        this.anonymous = anonymous;
        this.budget = budget;
        this.workers = workers;
    }

    void handle(HttpServerRequest request, Caller caller) {
        RequestHead head = headOfInsert(request, caller);
        if (head == null) {
            caller.serve();
            forwarder.forward(request, null);
            return;
        }
        var upload =
                new Upload(request, caller, budget, Message.MAX_BYTES, refusal -> answers.refuse(request, refusal));
        upload.receive(body -> take(request, head, upload, body));
    }

    /** Null if the request is no insert for the queue, whatever its body is. */
    private @Nullable RequestHead headOfInsert(HttpServerRequest request, Caller caller) {
        if (!request.method().equals(HttpMethod.POST)
                || !"/".equals(request.path())
                || request.headers().contains(CERTIFICATE)
                || requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_TYPE), "")
                        .startsWith("multipart/")) return null;
        var raw = new RequestHead.Raw(
                requireNonNullElse(request.query(), ""),
                request.getHeader(HttpHeaders.AUTHORIZATION),
                request.getHeader(USER),
                request.getHeader(KEY),
                request.getHeader(DATABASE),
                request.getHeader(HttpHeaders.CONTENT_ENCODING));
        try {
            RequestHead head = caller.head;
            if (head == null || !head.raw().equals(raw)) head = new RequestHead(raw, anonymous);
            caller.head = raw.isSmall() ? head : null;
            return head.mayBeInsert() ? head : null;
        } catch (NotQueueableException e) {
            noteUnqueued(e);
            return null;
        }
    }

    private void take(HttpServerRequest request, RequestHead head, Upload upload, byte[] body) {
        Context loop = requireNonNull(Vertx.currentContext());
        boolean light = !head.isCompressed() && body.length <= MAX_INLINE_BYTES;
        var unused = CompletableFuture.completedFuture(body)
                .thenComposeAsync(bytes -> submit(head, upload, bytes), light ? INLINE : workers)
                .whenComplete((accepted, failure) -> loop.runOnContext(nothing -> {
                    RuntimeException problem = failure == null ? null : Inserts.failure(failure);
                    if (problem instanceof NotQueueableException reason) noteUnqueued(reason);
                    if (problem instanceof Refusal refusal && !(refusal.status() == 404 && head.hasSession())) {
                        upload.release();
                        answers.refuse(request, refusal);
                    } else if (problem != null || accepted.isEmpty()) {
                        forwarder.forward(request, body).onComplete(done -> upload.release());
                    } else {
                        upload.release();
                        answers.accept(request, accepted.get(), head.queryId());
                    }
                }));
    }

    /** The answer is empty for another statement than an insert. */
    private CompletableFuture<Optional<Inserts.Accepted>> submit(RequestHead head, Upload upload, byte[] body) {
        Optional<InsertRequest> insert = head.with(body);
        if (insert.isEmpty()) return CompletableFuture.completedFuture(Optional.empty());
        int size = insert.get().body().length;
        if (head.isCompressed()) upload.hold(size);
        return inserts.submit(insert.get(), size <= MAX_INLINE_BYTES ? INLINE : workers)
                .thenApply(Optional::of);
    }

    private void noteUnqueued(NotQueueableException reason) {
        answers.traffic().add(Traffic.Fate.UNBATCHED);
        String text = Sql.escape(String.valueOf(reason.getMessage()));
        if (logged.size() < MAX_LOGGED_REASONS && logged.add(text))
            LOG.warn("a request is forwarded and not batched: {}", text);
    }
}
