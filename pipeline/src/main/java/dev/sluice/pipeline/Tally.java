package dev.sluice.pipeline;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.Activity.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what a pipeline does, and logs what its operator should hear of. */
final class Tally {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    private static final int MAX_NAMED_FIELDS = 1000;

    record Delivered(long rows, long bytes, long tombstones, Map<String, Long> unknownFields) {}

    /** @param trouble the last failure on the way, or why else the batch was in doubt */
    record Course(Outcome outcome, String trouble) {
        static final Course SMOOTH = new Course(Outcome.STORED, "");
    }

    private final String pipeline;
    private final Map<String, Long> unknownFields = new TreeMap<>();
    private final Set<TableName> unverifiedViews = new LinkedHashSet<>();
    private final Deque<Activity.Finished> recent = new ArrayDeque<>();
    private final Causes causes = new Causes();
    private long rows;
    private long batches;
    private long deadLetters;
    private long unsure;
    private long tombstones;
    private long retried;
    private Duration delivering = Duration.ZERO;
    private @Nullable String pausedBecause;
    private @Nullable Instant pausedSince;
    private volatile @Nullable Instant busySince;

    Tally(String pipeline) {
        this.pipeline = pipeline;
    }

    void setBusy(boolean busy) {
        busySince = busy ? Instant.now() : null;
    }

    synchronized void add(Shipment shipment, Delivered batch, Course course, Duration took) {
        if (course.outcome != Outcome.STORED) {
            retried++;
            LOG.info(
                    "{}: batch {} ({}) was {}, after: {}",
                    pipeline,
                    shipment.key,
                    shipment.ranges.stream()
                            .map(range -> range.partition() + " " + range.from() + ".." + (range.to() - 1))
                            .collect(joining(", ")),
                    course.outcome,
                    Sql.escape(course.trouble));
        }
        if (pausedBecause != null) resumed(pausedBecause);
        recent.add(new Activity.Finished(shipment.key, Instant.now(), batch.rows, batch.bytes, took, course.outcome));
        if (recent.size() > Activity.RECENT_BATCHES) recent.remove();
        delivering = delivering.plus(took);
        rows += batch.rows;
        tombstones += batch.tombstones;
        batches++;
        batch.unknownFields.forEach((field, count) -> {
            if (count(unknownFields, field, count))
                LOG.info("{}: the field {} has no column and is left out", pipeline, Sql.string(field));
        });
    }

    /** Adds to a field's count, unless it would be one name too many. Says whether it is new. */
    static boolean count(Map<String, Long> fields, String field, long count) {
        boolean known = fields.containsKey(field);
        if (!known && fields.size() >= MAX_NAMED_FIELDS) return false;
        fields.merge(field, count, Long::sum);
        return !known;
    }

    synchronized void setAside(List<Verdict> verdicts) {
        long inDoubt = verdicts.stream().filter(Verdict::unsure).count();
        deadLetters += verdicts.size();
        unsure += inDoubt;
        Instant now = Instant.now();
        verdicts.forEach(verdict -> causes.add(verdict.reason(), verdict.position(), now));
        Verdict first = verdicts.getFirst();
        String example = Sql.escape(first.position() + ": " + first.reason());
        if (inDoubt > 0) LOG.warn("{}: {} messages are set aside as unsure; {}", pipeline, inDoubt, example);
        else LOG.info("{}: {} new dead letters; {}", pipeline, verdicts.size(), example);
    }

    synchronized void unverified(long batch, List<TableName> views) {
        unverifiedViews.addAll(views);
        LOG.warn("{}: {} may lack or repeat rows of batch {}; see {}", pipeline, views, batch, UnverifiedViews.TABLE);
    }

    synchronized void paused(String reason) {
        if (!reason.equals(pausedBecause)) LOG.warn("{}: paused: {}", pipeline, Sql.escape(reason));
        if (pausedBecause == null) pausedSince = Instant.now();
        pausedBecause = reason;
    }

    /** Ends a pause, unless another has taken its place. */
    synchronized void resumed(String reason) {
        if (!reason.equals(pausedBecause)) return;
        LOG.info("{}: flowing again", pipeline);
        forgetPause();
    }

    /** For when the work that was waiting has gone to another worker. */
    synchronized void forgetPause() {
        pausedBecause = null;
        pausedSince = null;
    }

    synchronized Activity activity(TableName table, OptionalLong lag) {
        return new Activity(
                table,
                1,
                summary(),
                lag,
                pausedSince,
                busySince,
                retried,
                delivering,
                List.copyOf(recent),
                causes.list());
    }

    synchronized Summary summary() {
        return new Summary(
                rows,
                batches,
                deadLetters,
                unsure,
                tombstones,
                new TreeMap<>(unknownFields),
                Set.copyOf(unverifiedViews),
                pausedBecause);
    }
}
