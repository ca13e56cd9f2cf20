package dev.sluice.client.column;

import static dev.sluice.client.column.IntegerRange.tenTo;

import java.time.Duration;
import java.time.LocalTime;

/**
 * {@code Time} and {@code Time64(P)}, stored as ticks. They reach 999:59:59 either side of zero, so values are Duration; a
 * LocalTime is accepted too. A fraction of a second is cut to the column's precision.
 */
public final class TimeColumn extends IntegerColumn {
    private static final Duration LIMIT = Duration.ofHours(1000);

    private final int precision;
    private final long ticksPerSecond;
    private final long nanosPerTick;

    TimeColumn(String type, int width, int precision) {
        super(type, width, 1 - LIMIT.toSeconds() * tenTo(precision), LIMIT.toSeconds() * tenTo(precision) - 1);
        this.precision = precision;
        ticksPerSecond = tenTo(precision);
        nanosPerTick = tenTo(9 - precision);
    }

    /** The digits after the seconds. */
    public int precision() {
        return precision;
    }

    @Override
    public Duration get(int row) {
        long ticks = getLong(row);
        return Duration.ofSeconds(ticks / ticksPerSecond, ticks % ticksPerSecond * nanosPerTick);
    }

    /**
     * The value as a time of day.
     *
     * @throws IllegalArgumentException if it is negative, or 24 hours or more
     */
    public LocalTime getLocalTime(int row) {
        Duration time = get(row);
        if (time.isNegative() || time.toDays() > 0)
            throw new IllegalArgumentException(text(row) + " is no time of day");
        return LocalTime.MIDNIGHT.plus(time);
    }

    String text(int row) {
        long ticks = getLong(row);
        long seconds = Math.abs(ticks / ticksPerSecond);
        String fraction = Long.toString(ticksPerSecond + Math.abs(ticks % ticksPerSecond));
        return (ticks < 0 ? "-" : "") + twoDigits(seconds / 3600) + ":" + twoDigits(seconds / 60 % 60) + ":"
                + twoDigits(seconds % 60) + (precision == 0 ? "" : "." + fraction.substring(1));
    }

    private static String twoDigits(long number) {
        return (number < 10 ? "0" : "") + number;
    }

    @Override
    void appendValue(Object value) {
        Duration time = switch (value) {
            case Duration given -> given;
            case LocalTime ofDay -> Duration.ofNanos(ofDay.toNanoOfDay());
            default -> throw wrongClass(value);
        };
        if (time.compareTo(LIMIT) >= 0 || time.compareTo(LIMIT.negated()) <= 0) throw outOfRange(value);
        appendLong(time.toNanos() / nanosPerTick);
    }
}
