package dev.sluice.pipeline.decode;

import dev.sluice.client.column.TimeColumn;
import dev.sluice.pipeline.decode.ColumnRule.Unit;
import dev.sluice.pipeline.json.Scalar;
import dev.sluice.pipeline.json.TimeCount;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a Time or a Time64: text with the hours first, a count of the column's unit, or text in its format. */
final class ClockDecoder extends ScalarDecoder {
    private static final Pattern CLOCK = Pattern.compile("(-?)(\\d{1,3}):([0-5]\\d)(?::([0-5]\\d)(?:\\.(\\d+))?)?");

    private final TimeColumn column;
    private final @Nullable Unit unit;
    private final @Nullable DateTimeFormatter format;
    private final Matcher clock = CLOCK.matcher("");

    ClockDecoder(TimeColumn column, ColumnRule rule) {
        this.column = column;
        unit = rule.unit();
        format = rule.format() == null ? null : TimeDecoder.formatter(rule.format());
    }

    @Override
    void append(Scalar value) {
        if (value.is(Scalar.Kind.TIME)) {
            column.append(sinceMidnight(value.timeCount(), value.count()));
            return;
        }
        String text = value.toString();
        if (format != null && !(unit != null && value.is(Scalar.Kind.NUMBER))) column.append(formatted(text, format));
        else column.append(clock.reset(text).matches() ? matched() : count(value));
    }

    private Duration sinceMidnight(TimeCount counted, long count) {
        if (counted.origin() != TimeCount.Origin.MIDNIGHT)
            throw new IllegalArgumentException("has a date, which " + column.type() + " cannot hold");
        return Duration.ofSeconds(counted.second(count), counted.nano(count));
    }

    private Duration matched() {
        String seconds = clock.group(4);
        String fraction = clock.group(5);
        Duration time = Duration.ofHours(Integer.parseInt(clock.group(2)))
                .plusMinutes(Integer.parseInt(clock.group(3)))
                .plusSeconds(seconds == null ? 0 : Integer.parseInt(seconds))
                .plusNanos(fraction == null ? 0 : Integer.parseInt(fraction + "00000000", 0, 9, 10));
        return clock.group(1).isEmpty() ? time : time.negated();
    }

    private Duration count(Scalar value) {
        if (value.number() == null) throw new IllegalArgumentException("not a time such as 10:30 or -120:30:59.25");
        BigDecimal count = TimeDecoder.bounded(value);
        if (count.signum() == 0) return Duration.ZERO;
        if (unit == null) throw new IllegalArgumentException("a number needs the column's unit");
        BigDecimal nanos = count.multiply(BigDecimal.valueOf(TimeDecoder.nanosPer(unit)));
        if (nanos.toBigInteger().bitLength() > 63)
            throw new IllegalArgumentException("out of range for " + column.type());
        return Duration.ofNanos(nanos.longValue());
    }

    private LocalTime formatted(String text, DateTimeFormatter formatter) {
        try {
            TemporalAccessor parsed = formatter.parse(text);
            if (parsed.query(TemporalQueries.localDate()) != null || parsed.query(TemporalQueries.zone()) != null)
                throw new IllegalArgumentException("has a date or a zone, which " + column.type() + " cannot hold");
            return LocalTime.from(parsed);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("does not match the column's format: " + e.getMessage(), e);
        }
    }
}
