package dev.sluice.gateway.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.GaveUpException;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.Summary;
import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.QueueSource;
import dev.sluice.tables.Table;
import java.time.Duration;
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

    /** Makes dead letters of requests that the table no longer fits, as when one of their columns was dropped. */
    record Tolerant(Decoding decoding) implements Decoding {
        @Override
        public Decoder into(Rows rows) {
            try {
                return decoding.into(rows);
            } catch (RefusedException e) {
                return message -> {
                    throw new BadMessageException(requireNonNull(e.getMessage()));
                };
            }
        }

        @Override
        public String fingerprint() {
            return decoding.fingerprint();
        }

        @Override
        public String fingerprint(Table table) {
            return decoding.fingerprint(table);
        }
    }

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
    private Delivered earlier = Delivered.NONE;
    private @Nullable String failure;

    Lane(Route route, String queueName, QueueSource source, Pipeline.Builder pipelines) {
        this.route = route;
        this.queueName = queueName;
        this.source = source;
        this.pipelines = pipelines;
        pipeline = pipelines.build();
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
        failure = reason;
        if (reason == null) return;
        earlier = delivered();
        pipeline = pipelines.build();
    }

    synchronized Delivered delivered() {
        Summary summary = pipeline.summary();
        return earlier.plus(new Delivered(summary.batches(), summary.rows(), summary.deadLetters(), summary.unsure()));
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
