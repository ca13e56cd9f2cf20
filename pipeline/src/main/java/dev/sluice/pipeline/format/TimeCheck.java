package dev.sluice.pipeline.format;

import dev.sluice.client.column.DateTimeColumn;
import dev.sluice.client.column.IntegerColumn;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;

/**
 * Lets through the forms of dates and times that have one meaning. The server guesses at any other, moves the 30th of
 * February into March, and clamps what is out of range.
 */
final class TimeCheck {
    private static final String DATE = "a date such as 2025-03-01";
    private static final String DATE_TIME =
            "a time such as 2025-03-01 10:00:00 or 2025-03-01T10:00:00.5+01:00, or since 1970, seconds in 9 or 10 digits or milliseconds in 13";
    private static final String CLOCK = "a time such as 10:30:00";

    private static final int SECONDS_DIGITS = 10;
    private static final int MILLISECONDS_DIGITS = 13;

    /** Scratch space, which knows the type's range. */
    private final IntegerColumn column;

    private byte[] bytes = {};
    private int at;
    private int end;
    private String expected = "";

    TimeCheck(IntegerColumn column) {
        this.column = column;
    }

    void date(byte[] text, int from, int to, boolean bare) {
        begin(text, from, to, DATE);
        LocalDate day = day();
        require(at == end && !bare);
        if (!column.holds(day.toEpochDay()))
            throw new IllegalArgumentException("it is out of range for " + column.type());
    }

    void dateTime(byte[] text, int from, int to, boolean bare) {
        begin(text, from, to, DATE_TIME);
        var times = (DateTimeColumn) column;
        times.truncate(0);
        int digits = digitsAhead();
        if (digits > 4) {
            count(times, digits, bare);
            return;
        }
        LocalDate day = day();
        require(!bare);
        int second = 0;
        int nano = 0;
        boolean timed = skip(' ') || skip('T');
        if (timed) {
            second = 3600 * number(2, 23);
            require(skip(':'));
            second += 60 * number(2, 59);
            if (skip(':')) {
                second += number(2, 59);
                nano = fraction();
            }
        }
        int offset = at == end || !timed ? localOffset(times, day, second) : givenOffset();
        require(at == end);
        times.appendInstant(86_400 * day.toEpochDay() + second - offset, nano);
    }

    /** Seconds or milliseconds since 1970. Without quotes, the server takes the number for the column's own ticks. */
    private void count(DateTimeColumn times, int digits, boolean bare) {
        boolean seconds = digits == SECONDS_DIGITS || digits == SECONDS_DIGITS - 1;
        int precision = bare ? times.precision() : digits == MILLISECONDS_DIGITS ? 3 : 0;
        if (bare && precision > 0) {
            expected = "a time in quotes, or its " + (SECONDS_DIGITS + precision) + " digits since 1970";
            require(digits == SECONDS_DIGITS + precision);
        } else {
            require(seconds || precision > 0);
        }
        require(bytes[at] != '0');
        long second = 0;
        for (int i = 0; i < digits - precision; i++) second = 10 * second + number(1, 9);
        int nano = precision > 0 ? nanos() : !bare && times.width() == Long.BYTES ? fraction() : 0;
        require(at == end);
        times.appendInstant(second, nano);
    }

    void clock(byte[] text, int from, int to, boolean bare) {
        begin(text, from, to, CLOCK);
        skip('-');
        number(Math.clamp(digitsAhead(), 1, 3), 999);
        require(skip(':'));
        number(2, 59);
        require(skip(':'));
        number(2, 59);
        if (column.width() == Long.BYTES) fraction();
        require(at == end);
    }

    private void begin(byte[] text, int from, int to, String form) {
        bytes = text;
        at = from;
        end = to;
        expected = form;
    }

    private LocalDate day() {
        int year = number(4, 9999);
        char separator = at < end && bytes[at] == '/' ? '/' : '-';
        require(skip(separator));
        int month = number(2, 99);
        require(skip(separator));
        try {
            return LocalDate.of(year, month, number(2, 99));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("there is no such day", e);
        }
    }

    private static int localOffset(DateTimeColumn times, LocalDate day, int second) {
        if (times.zone() instanceof ZoneOffset fixed) return fixed.getTotalSeconds();
        ZoneRules rules = times.zone().getRules();
        var time = LocalDateTime.of(day, LocalTime.ofSecondOfDay(second));
        var change = rules.getTransition(time);
        if (change != null && change.isGap())
            throw new IllegalArgumentException("the clocks of " + times.zone() + " skip that time");
        return rules.getOffset(time).getTotalSeconds();
    }

    private int givenOffset() {
        if (skip('Z')) return 0;
        skip(' ');
        boolean behind = skip('-');
        require(behind || skip('+'));
        int seconds = 3600 * number(2, 18);
        if (skip(':') || at < end) seconds += 60 * number(2, 59);
        return behind ? -seconds : seconds;
    }

    private int fraction() {
        if (!skip('.')) return 0;
        require(digitsAhead() > 0 && digitsAhead() <= 9);
        return nanos();
    }

    private int nanos() {
        int nano = 0;
        for (int unit = 100_000_000; digitsAhead() > 0; unit /= 10) nano += unit * number(1, 9);
        return nano;
    }

    private int digitsAhead() {
        int after = at;
        while (after < end && bytes[after] >= '0' && bytes[after] <= '9') after++;
        return after - at;
    }

    private int number(int digits, int max) {
        require(end - at >= digits);
        int value = 0;
        for (int i = 0; i < digits; i++) {
            int digit = bytes[at++] - '0';
            require(digit >= 0 && digit <= 9);
            value = 10 * value + digit;
        }
        require(value <= max);
        return value;
    }

    private boolean skip(char symbol) {
        if (at == end || bytes[at] != symbol) return false;
        at++;
        return true;
    }

    private void require(boolean condition) {
        if (!condition) throw new IllegalArgumentException("expected " + expected);
    }
}
