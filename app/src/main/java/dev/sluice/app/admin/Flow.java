package dev.sluice.app.admin;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.pipeline.Activity;
import dev.sluice.pipeline.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of a pipeline and its counts since the start, over all of its consumers.
 *
 * @param lag null unless every consumer knows its own
 * @param recent newest first
 * @param causes the most frequent first
 */
record Flow(
        Condition condition,
        int consumers,
        @Nullable Long lag,
        long rows,
        long batches,
        long retried,
        long deliveringMillis,
        long deadLetters,
        long unsure,
        long tombstones,
        Map<String, Long> unknownFields,
        List<Batch> recent,
        List<Cause> causes) {

    private static final Duration STALL = Duration.ofSeconds(10);
    private static final Duration QUIET = Duration.ofSeconds(30);

    enum State {
        PAUSED,
        STALLED,
        FLOWING,
        FILLING,
        IDLE
    }

    record Condition(State state, String reason, @Nullable Long since) {}

    /** The id is text, because JavaScript would round it. */
    record Batch(String id, long at, long rows, long bytes, long millis, String outcome) {}

    record Cause(long count, String reason, String position, long at) {}

    static Flow of(Activity activity, Instant now) {
        Summary summary = activity.summary();
        return new Flow(
                condition(activity, now),
                activity.consumers(),
                activity.lag().isPresent() ? activity.lag().getAsLong() : null,
                summary.rows(),
                summary.batches(),
                activity.retried(),
                activity.delivering().toMillis(),
                summary.deadLetters(),
                summary.unsure(),
                summary.tombstones(),
                summary.unknownFields(),
                activity.recent().reversed().stream().map(Flow::batch).toList(),
                activity.causes().stream()
                        .map(cause -> new Cause(
                                cause.count(),
                                cause.reason(),
                                cause.position(),
                                cause.at().toEpochMilli()))
                        .sorted(comparingLong(Cause::count).reversed())
                        .toList());
    }

    private static Condition condition(Activity activity, Instant now) {
        String pause = activity.summary().pausedBecause();
        if (pause != null)
            return new Condition(
                    State.PAUSED,
                    pause,
                    requireNonNullElse(activity.pausedSince(), now).toEpochMilli());
        Instant busy = activity.busySince();
        if (busy != null && busy.plus(STALL).isBefore(now)) {
            return new Condition(
                    State.STALLED,
                    "it is waiting for an answer from ClickHouse, or for its source to save its progress",
                    busy.toEpochMilli());
        }
        if (activity.recent().stream().anyMatch(batch -> batch.at().plus(QUIET).isAfter(now)))
            return new Condition(State.FLOWING, "", null);
        return new Condition(activity.lag().orElse(0) > 0 ? State.FILLING : State.IDLE, "", null);
    }

    private static Batch batch(Activity.Finished batch) {
        return new Batch(
                Long.toString(batch.id()),
                batch.at().toEpochMilli(),
                batch.rows(),
                batch.bytes(),
                batch.took().toMillis(),
                batch.outcome().toString());
    }
}
