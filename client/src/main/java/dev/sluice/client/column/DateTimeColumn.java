package dev.sluice.client.column;

import static dev.sluice.client.column.IntegerRange.tenTo;

import dev.sluice.client.ProtocolException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;

/**
 * {@code DateTime} and {@code DateTime64(P)}, stored as ticks since 1970. Values are Instant; a fraction of a second is
 * cut to the column's precision.
 */
public final class DateTimeColumn extends IntegerColumn {
    private static final long FIRST_SECOND = DateColumn.FIRST_DAY * 86_400;
    private static final long END_SECOND = (DateColumn.LAST_DAY + 1) * 86_400;
    /** Near the end of the years that Java can count, in any zone. */
    private static final long MOST_SECONDS = 31_000_000_000_000_000L;

    private final int precision;
    private final long ticksPerSecond;
    private final int nanosPerTick;
    private final ZoneId zone;

    static DateTimeColumn seconds(String type, ZoneId zone) {
        return new DateTimeColumn(type, 4, 0, 0xffff_ffffL, 0, zone);
    }

    static DateTimeColumn ticks(String type, int precision, ZoneId zone) {
        long ticks = tenTo(precision);
        long last = precision == 9 ? Long.MAX_VALUE : END_SECOND * ticks - 1;
        return new DateTimeColumn(type, 8, FIRST_SECOND * ticks, last, precision, zone);
    }

    private DateTimeColumn(String type, int width, long first, long last, int precision, ZoneId zone) {
        super(type, width, first, last);
        this.precision = precision;
        this.zone = zone;
        ticksPerSecond = tenTo(precision);
        nanosPerTick = (int) tenTo(9 - precision);
    }

    /** The digits after the seconds. */
    public int precision() {
        return precision;
    }

    /** The zone that the type names, or else the server's. */
    public ZoneId zone() {
        return zone;
    }

    /**
     * Adds an instant.
     *
     * @throws IllegalArgumentException if it is out of range
     */
    public void appendInstant(long epochSecond, int nano) {
        long stored = epochSecond * ticksPerSecond + nano / nanosPerTick;
        boolean wrapped = epochSecond < FIRST_SECOND || epochSecond >= END_SECOND || (stored ^ epochSecond) < 0;
        if (wrapped || !holds(stored)) {
            boolean printable =
                    epochSecond >= Instant.MIN.getEpochSecond() && epochSecond <= Instant.MAX.getEpochSecond();
            throw outOfRange(printable ? Instant.ofEpochSecond(epochSecond, nano) : "second " + epochSecond);
        }
        appendLong(stored);
    }

    @Override
    public Instant get(int row) {
        long ticks = getLong(row);
        long second = Math.floorDiv(ticks, ticksPerSecond);
        if (second < -MOST_SECONDS || second > MOST_SECONDS)
            throw new ProtocolException("the stored " + type() + " of " + ticks + " ticks is beyond any calendar");
        return Instant.ofEpochSecond(second, Math.floorMod(ticks, ticksPerSecond) * nanosPerTick);
    }

    @Override
    void appendValue(Object value) {
        Instant instant = switch (value) {
            case Instant exact -> exact;
            case OffsetDateTime time -> time.toInstant();
            case ZonedDateTime time -> time.toInstant();
            case LocalDateTime time -> {
                if (zone.getRules().getValidOffsets(time).isEmpty())
                    throw new IllegalArgumentException("the clocks of " + zone + " skip " + time);
                yield time.atZone(zone).toInstant();
            }
            default -> throw wrongClass(value);
        };
        appendInstant(instant.getEpochSecond(), instant.getNano());
    }
}
