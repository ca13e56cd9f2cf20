package dev.sluice.gateway.delivery;

import dev.sluice.gateway.dialect.InsertRequest;
import dev.sluice.gateway.dialect.Refusal;
import dev.sluice.gateway.dialect.Shape;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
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

    /** How long a request waits for a look at its table, once ClickHouse has failed to answer. */
    private static final Duration OUTAGE_WAIT = Duration.ofMillis(250);

    /** @param confirmed whether its table was seen to be so after the request had arrived */
    record Current(Admission admission, boolean confirmed) {}

    private record Known(CompletableFuture<Admission> admission, long at) {}

    private final Examiner examiner;
    private final Looks looks;
    private final Map<Shape, Known> known = new ConcurrentHashMap<>();
    private final Map<Shape, CompletableFuture<Admission>> underWay = new ConcurrentHashMap<>();
    private final Semaphore turns = new Semaphore(MAX_EXAMINED);

    Admissions(Examiner examiner) {
        this.examiner = examiner;
        looks = new Looks(examiner::definition);
    }

    /** A request whose meaning depends on what its table is just now waits for a look at that. */
    CompletableFuture<Current> of(InsertRequest request) {
        Shape shape = request.shape();
        if (request.token() == null && !shape.leansOnTheTable())
            return recent(shape).thenApply(admission -> new Current(admission, false));
        return recent(shape).thenCompose(admission -> confirm(shape, admission));
    }

    private CompletableFuture<Current> confirm(Shape shape, Admission last) {
        if (!last.isQueueable()) return CompletableFuture.completedFuture(new Current(last, false));
        CompletableFuture<Optional<String>> look = looks.next(last.table());
        if (!examiner.isServerUp())
            look = look.copy().completeOnTimeout(Optional.empty(), OUTAGE_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        return look.thenCompose(found -> found.isEmpty() || last.isFor(found.get())
                ? CompletableFuture.completedFuture(new Current(last, found.isPresent()))
                : afterChange(shape, found.get()).thenApply(fresh -> new Current(fresh, true)));
    }

    /** The examination that is under way may have begun before the change, but the one after it cannot. */
    private CompletableFuture<Admission> afterChange(Shape shape, String definition) {
        return renewal(shape)
                .thenCompose(first -> first.isFor(definition)
                        ? CompletableFuture.completedFuture(first)
                        : renewal(shape).thenApply(second -> {
                            if (second.equals(first))
                                throw Refusal.unavailable(
                                        "the table has changed, and ClickHouse cannot describe it now");
                            return second;
                        }));
    }

    private CompletableFuture<Admission> recent(Shape shape) {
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
