package dev.sluice.pipeline.decode;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.client.column.DateColumn;
import dev.sluice.client.column.DateTimeColumn;
import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.decode.ColumnRule.Unit;
import dev.sluice.pipeline.json.NumberText;
import dev.sluice.pipeline.json.Scalar;
import dev.sluice.pipeline.json.TimeCount;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times: year-first text, a count since 1970, or text in the column's own format. */
abstract sealed class TimeDecoder extends ScalarDecoder {
    /** A bare number takes the unit that puts it in this span. The span is under 1,000-fold, so at most one does. */
    private static final long FIRST_SECOND = LocalDate.of(1980, 1, 1).toEpochDay() * 86_400;

    private static final long END_SECOND = LocalDate.of(2200, 1, 1).toEpochDay() * 86_400;
    private static final long NANOS = 1_000_000_000;
    private static final List<Unit> GUESSABLE =
            List.of(Unit.SECONDS, Unit.MILLISECONDS, Unit.MICROSECONDS, Unit.NANOSECONDS);

    private final @Nullable DateTimeFormatter format;
    /** Whether the format reads a zone's name, such as CST. */
    private final boolean readsZoneName;

    private final @Nullable Unit unit;
    private final TimeText text = new TimeText();

    private TimeDecoder(ColumnRule rule) {
        format = rule.format() == null ? null : formatter(rule.format());
        readsZoneName =
                rule.format() != null && rule.format().replaceAll("'[^']*'", "").matches(".*[zv].*");
        unit = rule.unit();
    }

    static DateTimeFormatter formatter(String pattern) {
        try {
            return new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    Sql.string(pattern) + " is not a date format such as dd/MM/yyyy HH:mm: " + e.getMessage(), e);
        }
    }

    /** Appends a wall-clock time, which has {@link TimeText#NO_OFFSET} if it names no zone. */
    abstract void append(long localSecond, int nano, int offsetSeconds);

    @Override
    final void append(Scalar value) {
        if (value.is(Scalar.Kind.TIME)) {
            appendTime(value.timeCount(), value.count());
        } else if (format != null && !(unit != null && value.is(Scalar.Kind.NUMBER))) {
            appendFormatted(value.toString(), format);
        } else if (!value.is(Scalar.Kind.NUMBER) && text.parse(value)) {
            append(text.localSecond(), text.nano(), text.offsetSeconds());
        } else {
            appendCount(value);
        }
    }

    private void appendTime(TimeCount counted, long count) {
        if (counted.origin() == TimeCount.Origin.MIDNIGHT) throw new IllegalArgumentException("has no date");
        append(
                counted.second(count),
                counted.nano(count),
                counted.origin() == TimeCount.Origin.EPOCH ? 0 : TimeText.NO_OFFSET);
    }

    private void appendCount(Scalar value) {
        NumberText number = value.number();
        if (number == null)
            throw new IllegalArgumentException(
                    "not a valid date or time with the year first; for another order, set the column's format, such as dd/MM/yyyy");
        long whole = number.scaled(0);
        BigDecimal fractional = whole == NumberText.INEXACT ? bounded(value) : null;
        Unit counted = unit != null
                ? unit
                : number.isZero() ? Unit.SECONDS : guessUnit(fractional == null ? whole : fractional.longValue());
        if (fractional == null && counted != Unit.DAYS) {
            long perSecond = NANOS / nanosPer(counted);
            append(Math.floorDiv(whole, perSecond), (int) (Math.floorMod(whole, perSecond) * nanosPer(counted)), 0);
            return;
        }
        BigDecimal seconds = bounded(value).multiply(BigDecimal.valueOf(nanosPer(counted), 9));
        BigDecimal floor = seconds.setScale(0, RoundingMode.FLOOR);
        if (floor.precision() > 18) throw new IllegalArgumentException("out of range for a time");
        append(floor.longValue(), seconds.subtract(floor).movePointRight(9).intValue(), 0);
    }

    static BigDecimal bounded(Scalar value) {
        var count = new BigDecimal(value.toString());
        if (Math.abs(count.scale()) > 100 || count.toBigInteger().bitLength() > 63)
            throw new IllegalArgumentException("out of range for a time");
        return count;
    }

    private static Unit guessUnit(long count) {
        for (Unit candidate : GUESSABLE) {
            long second = count / (NANOS / nanosPer(candidate));
            if (second >= FIRST_SECOND && second < END_SECOND) return candidate;
        }
        throw new IllegalArgumentException(
                "no unit puts this number between 1980 and 2200; set the column's unit or format");
    }

    static long nanosPer(Unit unit) {
        return switch (unit) {
            case DAYS -> 86_400 * NANOS;
            case SECONDS -> NANOS;
            case MILLISECONDS -> 1_000_000;
            case MICROSECONDS -> 1_000;
            case NANOSECONDS -> 1;
        };
    }

    private void appendFormatted(String value, DateTimeFormatter formatter) {
        try {
            TemporalAccessor parsed = formatter.parse(value);
            LocalTime time = parsed.query(TemporalQueries.localTime());
            if (time == null
                    && Stream.of(ChronoField.values())
                            .anyMatch(field -> field.isTimeBased() && parsed.isSupported(field))) {
                throw new IllegalArgumentException(
                        "the column's format does not fix the time of day; HH is the hour from 0 to 23");
            }
            LocalDateTime local = LocalDate.from(parsed).atTime(requireNonNullElse(time, LocalTime.MIDNIGHT));
            long localSecond = local.toEpochSecond(ZoneOffset.UTC);
            ZoneId zone = parsed.query(
                    parsed.isSupported(ChronoField.OFFSET_SECONDS) ? ZoneOffset::from : TemporalQueries.zone());
            if (readsZoneName && zone != null && !zone.getRules().isFixedOffset())
                throw new IllegalArgumentException("the zone's name can mean more than one offset");
            append(
                    localSecond,
                    local.get(ChronoField.NANO_OF_SECOND),
                    zone == null ? TimeText.NO_OFFSET : new ZoneOffsets(zone).at(localSecond));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("does not match the column's format: " + e.getMessage(), e);
        }
    }

    static final class DateTime extends TimeDecoder {
        private final DateTimeColumn column;
        private final ZoneOffsets zone;

        DateTime(DateTimeColumn column, ColumnRule rule) {
            super(rule);
            this.column = column;
            zone = new ZoneOffsets(column.zone());
        }

        @Override
        void append(long localSecond, int nano, int offsetSeconds) {
            column.appendInstant(
                    localSecond - (offsetSeconds == TimeText.NO_OFFSET ? zone.at(localSecond) : offsetSeconds), nano);
        }
    }

    static final class Date extends TimeDecoder {
        private final DateColumn column;

        Date(DateColumn column, ColumnRule rule) {
            super(rule);
            this.column = column;
        }

        @Override
        void append(long localSecond, int nano, int offsetSeconds) {
            if (localSecond % 86_400 != 0 || nano != 0)
                throw new IllegalArgumentException("has a time of day, which " + column.type() + " cannot hold");
            if (!column.holds(localSecond / 86_400))
                throw new IllegalArgumentException("out of range for " + column.type());
            column.appendLong(localSecond / 86_400);
        }
    }
}
