package dev.sluice.app.admin;

import dev.sluice.app.admin.Report.Entry;
import dev.sluice.app.admin.Report.Inspection;
import dev.sluice.gateway.Traffic;
import dev.sluice.tables.Finding.Severity;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A report in Prometheus's text format. No label comes from a message, so none can add a series. */
final class Metrics {
    /** A series is left out while its value is null. */
    private record Metric(String name, String help, Function<Entry, @Nullable Number> value) {}

    private static final List<Metric> COUNTERS = List.of(
            ofFlow("rows", "Rows delivered.", Flow::rows),
            ofFlow("batches", "Batches delivered.", Flow::batches),
            ofFlow("retried_batches", "Batches that took a second try, or were settled.", Flow::retried),
            ofFlow(
                    "delivery_seconds",
                    "Time from the start of each batch's delivery to its acknowledgement.",
                    flow -> flow.deliveringMillis() / 1e3),
            ofFlow("dead_letters", "Messages set aside, the unsure ones included.", Flow::deadLetters),
            ofFlow("unsure_messages", "Messages set aside that may be in the table too.", Flow::unsure),
            ofFlow("tombstones", "Records without a value, which were skipped.", Flow::tombstones),
            ofFlow(
                    "unknown_fields",
                    "Values left out because their field has no column.",
                    flow -> flow.unknownFields().values().stream()
                            .mapToLong(Long::longValue)
                            .sum()));

    private static final List<Metric> GAUGES = List.of(
            ofFlow("lag_messages", "Messages in this worker's partitions or queue that are not delivered.", Flow::lag),
            ofFlow(
                    "paused",
                    "1 while the pipeline waits out a failure.",
                    flow -> flag(flow.condition().state() == Flow.State.PAUSED)),
            ofFlow(
                    "stalled",
                    "1 while a batch has had no answer for over 10 seconds.",
                    flow -> flag(flow.condition().state() == Flow.State.STALLED)),
            ofTable(
                    "table_parts",
                    "Active parts of the partition that is nearest to its limit.",
                    table -> table.parts() == null ? null : table.parts().most()),
            ofTable(
                    "table_parts_limit",
                    "That partition's parts_to_throw_insert.",
                    table -> table.parts() == null ? null : table.parts().limit()),
            ofTable("stored_dead_letters", "Rows of sluice_dead_letters, from any worker.", Inspection::deadLetters),
            ofTable(
                    "stored_unsure_messages",
                    "Those of the stored dead letters that may be in the table too.",
                    Inspection::unsure),
            ofTable(
                    "unverified_views",
                    "Views that may lack or repeat a batch.",
                    table -> table.unverifiedViews().size()),
            ofTable(
                    "unsafe_findings",
                    "The doctor's findings by which rows can be lost or doubled.",
                    table -> table.findings().stream()
                            .filter(finding -> finding.severity() == Severity.UNSAFE)
                            .count()));

    private final PrometheusRegistry registry = new PrometheusRegistry();

    Metrics(Supplier<Report> reports) {
        MultiCollector own = () -> snapshots(reports.get());
        registry.register(own);
        ProcessMetrics.builder().register(registry);
        JvmMemoryMetrics.builder().register(registry);
        JvmGarbageCollectorMetrics.builder().register(registry);
        JvmThreadsMetrics.builder().register(registry);
    }

    byte[] scrape() throws IOException {
        var text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, registry.scrape());
        return text.toByteArray();
    }

    private static MetricSnapshots snapshots(Report report) {
        List<MetricSnapshot> all = new ArrayList<>();
        for (Metric metric : COUNTERS) all.add(counter(metric.name, metric.help, series(metric, report)));
        for (Metric metric : GAUGES) all.add(gauge(metric.name, metric.help, series(metric, report)));
        all.add(gauge(
                "ready", "1 while /ready answers 200.", Map.of(Labels.EMPTY, flag(report.notReadyBecause() == null))));
        all.add(gauge(
                "failing_rollups",
                "Rollups whose last check or sync failed.",
                Map.of(Labels.EMPTY, report.failingRollups().size())));
        Map<Labels, Number> requests = new HashMap<>();
        for (Traffic.Fate fate : Traffic.Fate.values())
            requests.put(
                    Labels.of("fate", fate.name().toLowerCase(Locale.ROOT)),
                    report.requests().getOrDefault(fate, 0L));
        all.add(counter("gateway_requests", "Requests in ClickHouse's dialect.", requests));
        if (report.queue() != null) {
            all.add(gauge(
                    "queue_bytes",
                    "What the local queue holds.",
                    Map.of(Labels.EMPTY, report.queue().bytes())));
            all.add(gauge(
                    "queue_limit_bytes",
                    "What it may hold.",
                    Map.of(Labels.EMPTY, report.queue().limit())));
        }
        return new MetricSnapshots(all);
    }

    private static Map<Labels, Number> series(Metric metric, Report report) {
        Map<Labels, Number> series = new HashMap<>();
        for (Entry pipeline : report.pipelines()) {
            Number value = metric.value.apply(pipeline);
            if (value != null) series.put(Labels.of("pipeline", pipeline.name()), value);
        }
        return series;
    }

    private static MetricSnapshot counter(String name, String help, Map<Labels, Number> series) {
        var counter = CounterSnapshot.builder().name("sluice_" + name).help(help);
        series.forEach((labels, value) ->
                counter.dataPoint(new CounterDataPointSnapshot(value.doubleValue(), labels, null, 0)));
        return counter.build();
    }

    private static MetricSnapshot gauge(String name, String help, Map<Labels, Number> series) {
        var gauge = GaugeSnapshot.builder().name("sluice_" + name).help(help);
        series.forEach(
                (labels, value) -> gauge.dataPoint(new GaugeDataPointSnapshot(value.doubleValue(), labels, null)));
        return gauge.build();
    }

    private static Metric ofFlow(String name, String help, Function<Flow, @Nullable Number> value) {
        return new Metric(name, help, entry -> value.apply(entry.flow()));
    }

    private static Metric ofTable(String name, String help, Function<Inspection, @Nullable Number> value) {
        return new Metric(name, help, entry -> entry.inspection() == null ? null : value.apply(entry.inspection()));
    }

    private static int flag(boolean value) {
        return value ? 1 : 0;
    }
}
