package dev.sluice.pipeline;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what a pipeline does, and logs what its operator should hear of. */
final class Tally {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    private static final int MAX_NAMED_FIELDS = 1000;

    record Delivered(long rows, long tombstones, Map<String, Long> unknownFields) {}

    private final String pipeline;
    private final Map<String, Long> unknownFields = new TreeMap<>();
    private final Set<TableName> unverifiedViews = new LinkedHashSet<>();
    private long rows;
    private long batches;
    private long deadLetters;
    private long unsure;
    private long tombstones;
    private @Nullable String pausedBecause;

    Tally(String pipeline) {
        this.pipeline = pipeline;
    }

    synchronized void add(Delivered batch) {
        if (pausedBecause != null) resumed(pausedBecause);
        rows += batch.rows;
        tombstones += batch.tombstones;
        batches++;
        batch.unknownFields.forEach((field, count) -> {
            boolean known = unknownFields.containsKey(field);
            if (!known && unknownFields.size() >= MAX_NAMED_FIELDS) return;
            if (!known) LOG.info("{}: the field {} has no column and is left out", pipeline, Sql.string(field));
            unknownFields.merge(field, count, Long::sum);
        });
    }

    synchronized void setAside(List<Verdict> verdicts) {
        long inDoubt = verdicts.stream().filter(Verdict::unsure).count();
        deadLetters += verdicts.size();
        unsure += inDoubt;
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
        pausedBecause = reason;
    }

    /** Ends a pause, unless another has taken its place. */
    synchronized void resumed(String reason) {
        if (!reason.equals(pausedBecause)) return;
        LOG.info("{}: flowing again", pipeline);
        pausedBecause = null;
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
