package dev.sluice.app;

import static java.util.Objects.requireNonNull;

import dev.sluice.app.config.Config;
import dev.sluice.app.config.PipelineConfig;
import dev.sluice.client.ConnectionException;
import dev.sluice.gateway.Gateway;
import dev.sluice.pipeline.GaveUpException;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Finding;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gateway and the pipelines of a configuration, running together. */
final class Service {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);
    /** How long a stop waits for the queues to empty. What is left is safe in the state folder. */
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);
    /** How long it then waits for the batches that are under way. The next start settles one that is left. */
    private static final Duration BATCH_LIMIT = Duration.ofSeconds(10);

    private final Config config;
    private final LocalQueue queue;
    private final Map<String, Pipeline> pipelines = new LinkedHashMap<>();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Service(Config config, Server server, LocalQueue queue) {
        this.config = config;
        this.queue = queue;
        for (PipelineConfig pipeline : config.pipelines())
            pipelines.put(pipeline.name(), pipeline.builder(server.newClient()).build());
    }

    /** Returns after {@link #stop}, or throws what ended a pipeline. */
    void run() throws IOException, InterruptedException {
        checkTables();
        queue.backlog().forEach((name, messages) -> {
            if (!pipelines.containsKey(name))
                LOG.warn(
                        "the queue {} holds {}, and no pipeline has that name",
                        name,
                        Terminal.count(messages, "message"));
        });
        var finished = new CountDownLatch(pipelines.size());
        try (Gateway gateway = Gateway.start(config.listen(), queue, pipelines.keySet(), config.token())) {
            pipelines.forEach(
                    (name, pipeline) -> Thread.ofVirtual().name(name).start(() -> deliver(name, pipeline, finished)));
            LOG.info(
                    "listening on http://{}:{}/pipelines/ for {}",
                    config.listen().getHostString(),
                    gateway.port(),
                    pipelines.keySet());
            stopping.await();
            LOG.info("stopping");
        }
        pipelines.keySet().forEach(name -> queue.source(name).end());
        drain(finished);
        pipelines.values().forEach(Pipeline::stop);
        if (!finished.await(BATCH_LIMIT.toSeconds(), TimeUnit.SECONDS))
            LOG.warn("ClickHouse has not answered yet; the next start settles what is under way");
        queue.backlog()
                .forEach((name, messages) -> LOG.info(
                        "{}: keeping {} in the queue for the next start", name, Terminal.count(messages, "message")));
        switch (failure.get()) {
            case null -> LOG.info("stopped");
            case RuntimeException e -> throw e;
            case Throwable other -> throw new IllegalStateException(other);
        }
    }

    void stop() {
        stopping.countDown();
    }

    private void checkTables() {
        try {
            for (Pipeline pipeline : pipelines.values()) {
                for (Finding finding : Doctor.examine(pipeline.check()))
                    LOG.warn("{}: {}; see sluice doctor", finding.table(), finding.problem());
            }
        } catch (ConnectionException e) {
            LOG.warn("{}; messages are queued until it answers", e.getMessage());
        }
    }

    private void deliver(String name, Pipeline pipeline, CountDownLatch finished) {
        try {
            pipeline.run(queue.source(name));
        } catch (GaveUpException e) {
            LOG.info("{}: {}", name, Terminal.oneLine(requireNonNull(e.getMessage())));
        } catch (InterruptedException | RuntimeException | Error e) {
            failure.compareAndSet(null, e);
            stop();
        } finally {
            finished.countDown();
        }
    }

    private void drain(CountDownLatch finished) throws InterruptedException {
        long deadline = System.nanoTime() + DRAIN_LIMIT.toNanos();
        while (System.nanoTime() - deadline < 0 && !finished.await(50, TimeUnit.MILLISECONDS)) {
            pipelines.values().stream()
                    .filter(pipeline -> pipeline.summary().pausedBecause() != null)
                    .forEach(Pipeline::stop);
        }
    }
}
