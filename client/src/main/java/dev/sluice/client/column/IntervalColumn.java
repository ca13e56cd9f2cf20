package dev.sluice.client.column;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Period;
import java.util.List;

/**
 * {@code IntervalNanosecond} to {@code IntervalYear}. Values are Long, the count of the unit. A Duration or a Period is
 * accepted too, if it is a whole number of units.
 */
public final class IntervalColumn extends IntegerColumn {
    /** A unit's length is in nanoseconds, or else in months. */
    private record Unit(String name, long nanos, int months) {}

    private static final long SECOND = 1_000_000_000;
    private static final long DAY = 86_400 * SECOND;
    private static final List<Unit> UNITS = List.of(
            new Unit("Nanosecond", 1, 0),
            new Unit("Microsecond", 1_000, 0),
            new Unit("Millisecond", 1_000_000, 0),
            new Unit("Second", SECOND, 0),
            new Unit("Minute", 60 * SECOND, 0),
            new Unit("Hour", 3600 * SECOND, 0),
            new Unit("Day", DAY, 0),
            new Unit("Week", 7 * DAY, 0),
            new Unit("Month", 0, 1),
            new Unit("Quarter", 0, 3),
            new Unit("Year", 0, 12));

    /** The types, in the order of their binary codes. */
    static final List<String> FAMILIES =
            UNITS.stream().map(unit -> "Interval" + unit.name).toList();

    private final Unit unit;

    IntervalColumn(String type, int code) {
        super(type, 8, Long.MIN_VALUE, Long.MAX_VALUE);
        unit = UNITS.get(code);
    }

    @Override
    public Long get(int row) {
        return getLong(row);
    }

    /**
     * The value as a Duration, in which a day has 24 hours.
     *
     * @throws IllegalArgumentException if the unit is a month or more, or the value is too large
     */
    public Duration getDuration(int row) {
        if (unit.months > 0) throw cannotRead(row, "Duration");
        try {
            return Duration.ofNanos(unit.nanos).multipliedBy(getLong(row));
        } catch (ArithmeticException e) {
            throw cannotRead(row, "Duration");
        }
    }

    /**
     * The value as a Period.
     *
     * @throws IllegalArgumentException if the unit is less than a day, or the value is too large
     */
    public Period getPeriod(int row) {
        if (unit.months == 0 && unit.nanos < DAY) throw cannotRead(row, "Period");
        try {
            return Period.of(0, unit.months, (int) (unit.nanos / DAY))
                    .multipliedBy(Math.toIntExact(getLong(row)))
                    .normalized();
        } catch (ArithmeticException e) {
            throw cannotRead(row, "Period");
        }
    }

    private IllegalArgumentException cannotRead(int row, String wanted) {
        return new IllegalArgumentException("this " + type() + " cannot be read as " + wanted + ": " + getLong(row));
    }

    @Override
    @SuppressWarnings("JavaPeriodGetDays") // The months are counted too.
    void appendValue(Object value) {
        switch (value) {
            case Duration time ->
                appendAmount(times(time.toSeconds(), SECOND).add(times(time.toNanosPart(), 1)), 0, time);
            case Period period -> appendAmount(times(period.getDays(), DAY), period.toTotalMonths(), period);
            default -> appendScaled(value, 0);
        }
    }

    private static BigInteger times(long count, long factor) {
        return BigInteger.valueOf(count).multiply(BigInteger.valueOf(factor));
    }

    private void appendAmount(BigInteger nanos, long months, Object value) {
        boolean monthly = unit.months > 0;
        BigInteger[] count = (monthly ? BigInteger.valueOf(months) : nanos)
                .divideAndRemainder(BigInteger.valueOf(monthly ? unit.months : unit.nanos));
        if (count[1].signum() != 0 || (monthly ? nanos.signum() : months) != 0)
            throw new IllegalArgumentException(value + " is not a whole number of the unit of " + type());
        appendBig(count[0], value);
    }
}
