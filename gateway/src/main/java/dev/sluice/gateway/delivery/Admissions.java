package dev.sluice.gateway.delivery;

import dev.sluice.gateway.dialect.Shape;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Remembers each shape's admission for a moment, so that few requests wait for ClickHouse. A refusal is not remembered. */
final class Admissions {
    /** How many shapes are examined at a time. */
    static final int MAX_EXAMINED = 32;

    private static final int MAX_KNOWN = 1024;
    /** From this age on, a request has it renewed in the background. */
    private static final long FRESH_NANOS = Duration.ofSeconds(2).toNanos();
    /** From this age on, a request waits for that. */
    private static final long STALE_NANOS = Duration.ofSeconds(3).toNanos();
    /** It waits no longer, since a server that is down may not answer at all. */
    private static final Duration STALE_WAIT = Duration.ofSeconds(1);

    private record Known(CompletableFuture<Admission> admission, long at) {}

    private final Examiner examiner;
    private final Map<Shape, Known> known = new ConcurrentHashMap<>();
    private final Map<Shape, CompletableFuture<Admission>> underWay = new ConcurrentHashMap<>();
    private final Semaphore turns = new Semaphore(MAX_EXAMINED);

    Admissions(Examiner examiner) {
        this.examiner = examiner;
    }

    CompletableFuture<Admission> recent(Shape shape) {
        Known last = known.get(shape);
        long age = last == null ? Long.MAX_VALUE : System.nanoTime() - last.at;
        if (last == null || age >= STALE_NANOS) return renewed(shape);
        if (age >= FRESH_NANOS) {
            var unused = renewal(shape);
        }
        return last.admission;
    }

    CompletableFuture<Admission> renewed(Shape shape) {
        Known last = known.get(shape);
        CompletableFuture<Admission> next = renewal(shape);
        return last == null
                ? next
                : next.copy().completeOnTimeout(last.admission.join(), STALE_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    }

    private CompletableFuture<Admission> renewal(Shape shape) {
        return underWay.computeIfAbsent(shape, unused -> {
            var result = new CompletableFuture<Admission>();
            Thread.ofVirtual().name("sluice-admission").start(() -> examine(shape, result));
            return result;
        });
    }

    private void examine(Shape shape, CompletableFuture<Admission> result) {
        Known last = known.get(shape);
        Admission admission;
        turns.acquireUninterruptibly();
        try {
            admission = examiner.examine(shape, last == null ? null : last.admission.join());
        } catch (IOException | RuntimeException e) {
            known.remove(shape);
            underWay.remove(shape);
            result.completeExceptionally(e);
            return;
        } finally {
            turns.release();
        }
        if (known.size() >= MAX_KNOWN) known.clear();
        known.put(shape, new Known(CompletableFuture.completedFuture(admission), System.nanoTime()));
        underWay.remove(shape);
        result.complete(admission);
    }
}
