package dev.sluice.app.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.sluice.app.cli.Terminal;
import dev.sluice.pipeline.Activity;
import dev.sluice.pipeline.GaveUpException;
import dev.sluice.pipeline.Pipeline;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pipelines of a service, each on a thread of its own. */
final class Runners {
    private static final Logger LOG = LoggerFactory.getLogger(Runners.class);

    /** A pipeline's whole life with its source. */
    interface Work {
        void run(Pipeline pipeline) throws InterruptedException;
    }

    private record Runner(String name, Pipeline pipeline, Thread thread) {}

    private final List<Runner> runners = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Runnable onFailure;

    Runners(Runnable onFailure) {
        this.onFailure = onFailure;
    }

    void start(String name, Pipeline pipeline, Work work) {
        Thread thread = Thread.ofVirtual().name(name).start(() -> {
            try {
                work.run(pipeline);
            } catch (GaveUpException e) {
                LOG.info("{}: {}", name, Terminal.oneLine(requireNonNull(e.getMessage())));
            } catch (InterruptedException | RuntimeException | Error e) {
                failure.compareAndSet(null, e);
                onFailure.run();
            }
        });
        runners.add(new Runner(name, pipeline, thread));
    }

    /** In the order of their start. */
    Map<String, Activity> activities() {
        return runners.stream()
                .collect(toMap(Runner::name, runner -> runner.pipeline.activity(), Activity::plus, LinkedHashMap::new));
    }

    /** Lets the pipelines deliver what their sources have left, except those that are paused. */
    void drain(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (System.nanoTime() - deadline < 0 && !await(Duration.ofMillis(50))) {
            runners.stream()
                    .map(Runner::pipeline)
                    .filter(pipeline -> pipeline.summary().pausedBecause() != null)
                    .forEach(Pipeline::stop);
        }
    }

    /** Stops all, and says whether their last batches were done in time. */
    boolean stop(Duration limit) throws InterruptedException {
        runners.forEach(runner -> runner.pipeline.stop());
        return await(limit);
    }

    private boolean await(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        for (Runner runner : runners) {
            if (!runner.thread.join(Duration.ofNanos(deadline - System.nanoTime()))) return false;
        }
        return true;
    }

    /** Throws what ended the first pipeline that failed. */
    void rethrow() {
        switch (failure.get()) {
            case null -> {}
            case RuntimeException e -> throw e;
            case Throwable other -> throw new IllegalStateException(other);
        }
    }
}
