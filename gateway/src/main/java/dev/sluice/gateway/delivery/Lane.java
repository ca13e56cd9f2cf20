package dev.sluice.gateway.delivery;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.Activity;
import dev.sluice.pipeline.GaveUpException;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.state.QueueSource;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One route's queue, and the pipeline that delivers it. What would end another pipeline only pauses this one. */
final class Lane {
    private static final Logger LOG = LoggerFactory.getLogger(Inserts.class);
    private static final Duration PAUSE = Duration.ofSeconds(2);

    final Route route;
    final String queueName;
    /** The requests that are on their way into the queue. */
    final AtomicInteger arriving = new AtomicInteger();

    /** Guarded by the {@link Lanes}. */
    long lastUsed = System.nanoTime();

    private final Pipeline.Builder pipelines;
    private final QueueSource source;
    private final CountDownLatch stop = new CountDownLatch(1);
    private final Thread thread;
    private Pipeline pipeline;
    /** What the pipelines that have failed did. */
    private Activity earlier;

    private @Nullable String failure;
    private Instant failingSince = Instant.EPOCH;

    Lane(Route route, String queueName, QueueSource source, Pipeline.Builder pipelines) {
        this.route = route;
        this.queueName = queueName;
        this.source = source;
        this.pipelines = pipelines;
        pipeline = pipelines.build();
        earlier = pipeline.activity().ended();
        thread = Thread.ofVirtual().name(route.toString()).start(this::run);
    }

    private void run() {
        try {
            while (!deliver() && !stop.await(PAUSE.toMillis(), TimeUnit.MILLISECONDS)) {}
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Says whether the work is over. */
    private boolean deliver() throws InterruptedException {
        try {
            Pipeline current = pipeline();
            current.check();
            failed(null);
            current.run(source);
            return true;
        } catch (GaveUpException e) {
            return true;
        } catch (RuntimeException e) {
            failed(requireNonNullElse(e.getMessage(), e.toString()));
            return false;
        }
    }

    private synchronized Pipeline pipeline() {
        return pipeline;
    }

    private synchronized void failed(@Nullable String reason) {
        if (reason != null && !reason.equals(failure)) LOG.warn("{}: paused: {}", route, Sql.escape(reason));
        if (failure == null) failingSince = Instant.now();
        failure = reason;
        if (reason == null) return;
        earlier = earlier.plus(pipeline.activity()).ended();
        pipeline = pipelines.build();
    }

    synchronized Delivered delivered() {
        return Delivered.of(earlier.summary()).plus(Delivered.of(pipeline.summary()));
    }

    /** The queue is read outside the lock, which the event loop takes too. */
    Activity activity() {
        Pipeline current;
        Activity before;
        synchronized (this) {
            current = pipeline;
            before = failure == null ? earlier : earlier.withPause(failure, failingSince);
        }
        return before.plus(current.activity()).withLag(source.lag());
    }

    synchronized @Nullable String pausedBecause() {
        return failure != null ? failure : pipeline.summary().pausedBecause();
    }

    /** Lets it end once its queue is delivered. */
    void end() {
        source.end();
    }

    synchronized void stop() {
        stop.countDown();
        pipeline.stop();
    }

    boolean awaitEnd(Duration limit) throws InterruptedException {
        return thread.join(limit);
    }
}
