package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.KeyReusedException;
import dev.sluice.pipeline.state.Parcel;
import dev.sluice.pipeline.state.QueueFullException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** One request's body, from its first byte to its answer. All of it is accepted, or none. */
final class Upload {
    static final int MAX_BYTES = Message.MAX_KEPT_BYTES;

    private final HttpServerRequest request;
    private final Semaphore bytesInFlight;
    private final Function<Parcel, CompletableFuture<Boolean>> queue;
    private Buffer body = Buffer.buffer();
    private int size;
    private boolean receiving = true;

    Upload(HttpServerRequest request, Semaphore bytesInFlight, Function<Parcel, CompletableFuture<Boolean>> queue) {
        this.request = request;
        this.bytesInFlight = bytesInFlight;
        this.queue = queue;
    }

    void receive() {
        request.handler(this::add).endHandler(unused -> submit()).exceptionHandler(unused -> abandon());
        String declared = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (declared != null && Long.parseLong(declared) > MAX_BYTES) refuseAsTooLarge();
    }

    private void refuseAsTooLarge() {
        abandon();
        Answers.refuse(request, 413, "the body is over 32 MiB; send it in several requests");
    }

    private void add(Buffer chunk) {
        if (!receiving) return;
        if (chunk.length() > MAX_BYTES - size) {
            refuseAsTooLarge();
        } else if (!bytesInFlight.tryAcquire(chunk.length())) {
            abandon();
            Answers.busy(request, "too many bytes are being received at once");
        } else {
            body.appendBuffer(chunk);
            size += chunk.length();
        }
    }

    private void abandon() {
        if (!receiving) return;
        receiving = false;
        body = Buffer.buffer();
        bytesInFlight.release(size);
    }

    private void submit() {
        if (!receiving) return;
        Parcel parcel;
        try {
            parcel = Parcel.ofJson(takeBody());
        } catch (RefusedException | IOException e) {
            abandon();
            Answers.refuse(request, 400, requireNonNull(e.getMessage()));
            return;
        }
        receiving = false;
        Future.fromCompletionStage(queue.apply(parcel), Vertx.currentContext()).onComplete(answer -> {
            bytesInFlight.release(size);
            if (answer.succeeded()) Answers.accept(request, parcel.count(), !answer.result());
            else refuse(answer.cause());
        });
    }

    private void refuse(Throwable cause) {
        switch (cause) {
            case KeyReusedException reused ->
                Answers.refuse(request, 422, "this Idempotency-Key was already used for other messages");
            case QueueFullException full -> Answers.busy(request, requireNonNull(full.getMessage()));
            default -> Answers.busy(request, "the queue cannot be written; see Sluice's log");
        }
    }

    private byte[] takeBody() {
        byte[] bytes = body.getBytes();
        body = Buffer.buffer();
        return bytes;
    }
}
