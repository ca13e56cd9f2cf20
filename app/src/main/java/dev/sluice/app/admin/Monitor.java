package dev.sluice.app.admin;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.sluice.gateway.Traffic;
import dev.sluice.pipeline.Activity;
import dev.sluice.pipeline.state.LocalQueue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Makes reports, and keeps the last ten minutes of each pipeline for the plots. */
final class Monitor implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(5);
    private static final int KEPT_POINTS = 120;

    private final Watched service;
    private final Inspector inspector;
    private final long started = System.currentTimeMillis();
    private final Map<String, List<Report.Point>> histories = new ConcurrentHashMap<>();
    private volatile boolean closed;

    private Monitor(Watched service, Inspector inspector) {
        this.service = service;
        this.inspector = inspector;
    }

    static Monitor start(Watched service, Inspector inspector) {
        var monitor = new Monitor(service, inspector);
        Thread.ofVirtual().name("sluice-monitor").start(monitor::sampleUntilClosed);
        return monitor;
    }

    Report report() {
        Instant now = Instant.now();
        Map<String, Activity> pipelines = service.pipelines();
        Inspector.Results results = inspector.latest(pipelines);
        List<Report.Entry> entries = new ArrayList<>();
        pipelines.forEach((name, activity) -> entries.add(new Report.Entry(
                name,
                activity.table().toString(),
                Flow.of(activity, now),
                histories.getOrDefault(name, List.of()),
                results.byPipeline().get(name))));
        return new Report(
                now.toEpochMilli(),
                started,
                notReadyBecause().orElse(null),
                usage().orElse(null),
                results.at(),
                results.problem(),
                service.traffic().map(Monitor::counts).orElse(Map.of()),
                service.traffic().flatMap(Traffic::recentRefusal).orElse(null),
                service.failingRollups(),
                entries);
    }

    private static Map<Traffic.Fate, Long> counts(Traffic traffic) {
        return Stream.of(Traffic.Fate.values()).collect(toMap(fate -> fate, traffic::count));
    }

    /** ClickHouse plays no part: without it the gateway still queues. */
    Optional<String> notReadyBecause() {
        try {
            Optional<String> transition = service.transition();
            return transition.isPresent() ? transition : service.queueUsage().map(LocalQueue.Usage::refusal);
        } catch (IOException e) {
            return Optional.of(requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    private Optional<LocalQueue.Usage> usage() {
        try {
            return service.queueUsage();
        } catch (IOException e) {
            return Optional.empty(); // The report has it as the reason for not being ready.
        }
    }

    private void sampleUntilClosed() {
        try {
            for (Thread.sleep(INTERVAL); !closed; Thread.sleep(INTERVAL)) {
                Map<String, Activity> pipelines = service.pipelines();
                histories.keySet().retainAll(pipelines.keySet());
                pipelines.forEach(this::sample);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void sample(String name, Activity activity) {
        Instant now = Instant.now();
        Flow flow = Flow.of(activity, now);
        // A pipeline that was not there at the last sample had no rows then.
        List<Report.Point> before = histories.getOrDefault(
                name, List.of(new Report.Point(now.minus(INTERVAL).toEpochMilli(), 0, null)));
        histories.put(
                name,
                Stream.concat(before.stream(), Stream.of(new Report.Point(now.toEpochMilli(), flow.rows(), flow.lag())))
                        .skip(before.size() < KEPT_POINTS ? 0 : 1)
                        .toList());
    }

    @Override
    public void close() {
        closed = true;
    }
}
