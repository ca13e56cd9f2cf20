package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.Parcel;
import dev.sluice.pipeline.state.QueueFullException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** One request's body, from its first byte to its answer. All of it is accepted, or none. */
final class Upload {
    static final int MAX_BYTES = Message.MAX_KEPT_BYTES;

    private final HttpServerRequest request;
    private final Semaphore bytesInFlight;
    private final Function<Parcel, CompletableFuture<Boolean>> queue;
    private final List<Buffer> chunks = new ArrayList<>();
    private int size;
    private boolean receiving = true;

    Upload(HttpServerRequest request, Semaphore bytesInFlight, Function<Parcel, CompletableFuture<Boolean>> queue) {
        this.request = request;
        this.bytesInFlight = bytesInFlight;
        this.queue = queue;
    }

    void receive() {
        request.handler(this::add).endHandler(unused -> submit()).exceptionHandler(unused -> abandon());
    }

    private void add(Buffer chunk) {
        if (!receiving) return;
        if (chunk.length() > MAX_BYTES - size) {
            abandon();
            Answers.refuse(request, 413, "the body is over 32 MiB; send it in several requests");
        } else if (!bytesInFlight.tryAcquire(chunk.length())) {
            abandon();
            Answers.busy(request, "too many bytes are being received at once");
        } else {
            chunks.add(chunk);
            size += chunk.length();
        }
    }

    private void abandon() {
        if (!receiving) return;
        receiving = false;
        chunks.clear();
        bytesInFlight.release(size);
    }

    private void submit() {
        if (!receiving) return;
        Parcel parcel;
        try {
            parcel = Parcel.ofJson(body());
        } catch (RefusedException | IOException e) {
            abandon();
            Answers.refuse(request, 400, requireNonNull(e.getMessage()));
            return;
        }
        receiving = false;
        Future.fromCompletionStage(queue.apply(parcel), Vertx.currentContext()).onComplete(answer -> {
            bytesInFlight.release(size);
            if (answer.succeeded()) Answers.accept(request, parcel.count(), !answer.result());
            else
                Answers.busy(
                        request,
                        answer.cause() instanceof QueueFullException full
                                ? requireNonNull(full.getMessage())
                                : "the queue cannot be written");
        });
    }

    private byte[] body() {
        var body = new byte[size];
        int at = 0;
        for (Buffer chunk : chunks) {
            chunk.getBytes(body, at);
            at += chunk.length();
        }
        chunks.clear();
        return body;
    }
}
