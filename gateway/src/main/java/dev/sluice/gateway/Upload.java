package dev.sluice.gateway;

import dev.sluice.gateway.dialect.Refusal;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** One request's body, and its share of the memory that all bodies may take. All of it is received, or none. */
final class Upload {
    /** What all bodies may take together, from their first byte until they are synced. */
    static final int BUDGET_BYTES = 65 << 20;

    /** What a chunk takes besides its bytes, so that a body of tiny ones is counted fairly. */
    private static final int CHUNK_BYTES = 96;

    private final HttpServerRequest request;
    private final Caller caller;
    private final Semaphore budget;
    private final int maxBytes;
    private final Consumer<Refusal> onRefusal;
    private final List<Buffer> chunks = new ArrayList<>(1);
    private int size;
    private int held;
    private boolean receiving = true;

    Upload(HttpServerRequest request, Caller caller, Semaphore budget, int maxBytes, Consumer<Refusal> onRefusal) {
        this.request = request;
        this.caller = caller;
        this.budget = budget;
        this.maxBytes = maxBytes;
        this.onRefusal = onRefusal;
    }

    /** Whoever is given the body must call {@link #release} in the end. */
    void receive(Consumer<byte[]> onBody) {
        request.handler(this::add).endHandler(unused -> end(onBody)).exceptionHandler(unused -> abandon());
        String declared = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (declared != null && Long.parseLong(declared) > maxBytes) refuse(tooLarge());
    }

    private Refusal tooLarge() {
        return Refusal.tooLarge("the body is over " + (maxBytes >> 20) + " MiB; send it in several requests");
    }

    private void add(Buffer chunk) {
        if (!receiving) return;
        caller.received(chunk.length());
        try {
            if (chunk.length() > maxBytes - size) throw tooLarge();
            hold(chunk.length() + CHUNK_BYTES);
            chunks.add(chunk);
            size += chunk.length();
        } catch (Refusal refusal) {
            refuse(refusal);
        }
    }

    /** @throws Refusal if the budget lacks the bytes */
    synchronized void hold(int bytes) {
        if (!budget.tryAcquire(bytes)) throw Refusal.unavailable("too many bytes are being received at once");
        held += bytes;
    }

    synchronized void release() {
        budget.release(held);
        held = 0;
    }

    private void refuse(Refusal refusal) {
        abandon();
        onRefusal.accept(refusal);
    }

    private void abandon() {
        if (!receiving) return;
        receiving = false;
        chunks.clear();
        release();
    }

    private void end(Consumer<byte[]> onBody) {
        if (!receiving) return;
        receiving = false;
        caller.serve();
        byte[] body = new byte[size];
        int at = 0;
        for (Buffer chunk : chunks) {
            chunk.getBytes(body, at);
            at += chunk.length();
        }
        chunks.clear();
        onBody.accept(body);
    }
}
