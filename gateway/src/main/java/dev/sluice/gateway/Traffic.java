package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import dev.sluice.gateway.dialect.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts the requests in ClickHouse's dialect since the start. Any thread may read it. */
public final class Traffic {
    private static final Duration RECENT = Duration.ofMinutes(1);

    /** What became of a request. */
    public enum Fate {
        /** Answered 200 from the queue. */
        ACCEPTED,
        /** Accepted, and not queued again, since its token was known. */
        DUPLICATE,
        /** Answered with an error other than 503. */
        REFUSED,
        /** Answered 503. */
        DEFERRED,
        /** Passed on to ClickHouse. */
        FORWARDED,
        /** Forwarded although it is or may be an insert. */
        UNBATCHED
    }

    private record Refused(String reason, Instant at) {}

    private final Map<Fate, LongAdder> counts = new EnumMap<>(Fate.class);
    private volatile @Nullable Refused last;

    Traffic() {
        for (Fate fate : Fate.values()) counts.put(fate, new LongAdder());
    }

    void add(Fate fate) {
        requireNonNull(counts.get(fate)).increment();
    }

    void add(Refusal refusal) {
        add(refusal.isTemporary() ? Fate.DEFERRED : Fate.REFUSED);
        last = new Refused(refusal.status() + " " + refusal.getMessage(), Instant.now());
    }

    public long count(Fate fate) {
        return requireNonNull(counts.get(fate)).sum();
    }

    /** The status and the reason of the last request that was not taken, if that was within a minute. */
    public Optional<String> recentRefusal() {
        return Optional.ofNullable(last)
                .filter(refused -> refused.at.plus(RECENT).isAfter(Instant.now()))
                .map(Refused::reason);
    }
}
