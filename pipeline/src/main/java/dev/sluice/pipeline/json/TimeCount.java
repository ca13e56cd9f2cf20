package dev.sluice.pipeline.json;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** What a number counts, where a binary format says that it is a date or a time. */
public enum TimeCount {
    DAYS(Origin.LOCAL_EPOCH, 1),
    MILLIS_OF_DAY(Origin.MIDNIGHT, 1_000),
    MICROS_OF_DAY(Origin.MIDNIGHT, 1_000_000),
    MILLIS(Origin.EPOCH, 1_000),
    MICROS(Origin.EPOCH, 1_000_000),
    NANOS(Origin.EPOCH, 1_000_000_000),
    LOCAL_MILLIS(Origin.LOCAL_EPOCH, 1_000),
    LOCAL_MICROS(Origin.LOCAL_EPOCH, 1_000_000),
    LOCAL_NANOS(Origin.LOCAL_EPOCH, 1_000_000_000);

    /** Where a count begins: at 1970 in UTC, at 1970 on a wall clock in no particular zone, or at any midnight. */
    public enum Origin {
        EPOCH,
        LOCAL_EPOCH,
        MIDNIGHT
    }

    private final Origin origin;
    private final long perSecond;
    private final int nanosEach;

    TimeCount(Origin origin, int perSecond) {
        this.origin = origin;
        this.perSecond = perSecond;
        nanosEach = 1_000_000_000 / perSecond;
    }

    public Origin origin() {
        return origin;
    }

    /** The whole seconds since the origin. */
    public long second(long count) {
        if (this == DAYS) return count * 86_400;
        // A constant divisor compiles to a multiplication.
        return perSecond == 1_000 ? Math.floorDiv(count, 1_000) : Math.floorDiv(count, perSecond);
    }

    /** The nanoseconds after {@link #second}. */
    public int nano(long count) {
        return this == DAYS ? 0 : (int) (count - second(count) * perSecond) * nanosEach;
    }

    /** As ISO 8601 writes it. */
    String text(long count) {
        if (this == DAYS) return LocalDate.ofEpochDay(count).toString();
        return switch (origin) {
            case EPOCH -> Instant.ofEpochSecond(second(count), nano(count)).toString();
            case LOCAL_EPOCH ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                        LocalDateTime.ofEpochSecond(second(count), nano(count), ZoneOffset.UTC));
            case MIDNIGHT -> DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(count * nanosEach));
        };
    }
}
