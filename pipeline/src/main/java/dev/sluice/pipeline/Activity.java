package dev.sluice.pipeline;

import static java.util.Comparator.comparing;

import dev.sluice.client.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline is doing and has lately done, for a monitor. Those of several pipelines into one table add up.
 *
 * @param consumers how many pipelines this stands for, apart from ended ones
 * @param lag the {@link dev.sluice.pipeline.source.Source#lag} of what it reads; empty before it runs
 * @param pausedSince when its pause began, or null if it is not paused
 * @param busySince when it began the batch that is under way, or its first look at the table; null between batches
 * @param retried the batches that took a second try, or had to be settled
 * @param delivering the time that all finished batches took
 * @param recent the last batches, oldest first
 * @param causes the last kinds of dead letters, the least recent first
 */
public record Activity(
        TableName table,
        int consumers,
        Summary summary,
        OptionalLong lag,
        @Nullable Instant pausedSince,
        @Nullable Instant busySince,
        long retried,
        Duration delivering,
        List<Finished> recent,
        List<Cause> causes) {

    static final int RECENT_BATCHES = 30;

    /** How a batch came to be delivered. */
    public enum Outcome {
        STORED("stored"),
        RETRIED("stored by a new try"),
        FOUND("found stored"),
        RESENT("sent again under its token"),
        REPAIRED("completed with what the table lacked"),
        SET_ASIDE("set aside as unsure");

        private final String words;

        Outcome(String words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words;
        }
    }

    /**
     * A batch that is acknowledged.
     *
     * @param id as in logs and dead letters
     * @param bytes 0 if it was settled without being read again
     */
    public record Finished(long id, Instant at, long rows, long bytes, Duration took, Outcome outcome) {}

    /** Dead letters whose reasons differ only in values, and so have one {@code kind}. The rest is that of the last. */
    public record Cause(String kind, long count, String reason, String position, Instant at) {}

    /** Both together. It is paused or busy if either is, and its lag is known only if both are. */
    public Activity plus(Activity other) {
        var allCauses = new Causes();
        Stream.concat(causes.stream(), other.causes.stream())
                .sorted(comparing(Cause::at))
                .forEach(allCauses::add);
        return new Activity(
                table,
                consumers + other.consumers,
                summary.plus(other.summary),
                lag.isPresent() && other.lag.isPresent()
                        ? OptionalLong.of(lag.getAsLong() + other.lag.getAsLong())
                        : OptionalLong.empty(),
                earlier(pausedSince, other.pausedSince),
                earlier(busySince, other.busySince),
                retried + other.retried,
                delivering.plus(other.delivering),
                Stream.concat(recent.stream(), other.recent.stream())
                        .sorted(comparing(Finished::at))
                        .skip(Math.max(0, recent.size() + other.recent.size() - RECENT_BATCHES))
                        .toList(),
                allCauses.list());
    }

    /** What is left of it once the pipeline has ended. */
    public Activity ended() {
        return new Activity(
                table, 0, summary.withPause(null), OptionalLong.of(0), null, null, retried, delivering, recent, causes);
    }

    /** The same, for an owner that knows the lag before the pipeline runs. */
    public Activity withLag(OptionalLong known) {
        return new Activity(
                table, consumers, summary, known, pausedSince, busySince, retried, delivering, recent, causes);
    }

    /** The same, for an owner that waits out a failure which ended the last pipeline. */
    public Activity withPause(String reason, Instant since) {
        return new Activity(
                table,
                consumers,
                summary.withPause(reason),
                lag,
                since,
                busySince,
                retried,
                delivering,
                recent,
                causes);
    }

    private static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isBefore(one)) ? other : one;
    }
}
