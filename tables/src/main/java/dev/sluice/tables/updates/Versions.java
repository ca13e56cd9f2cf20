package dev.sluice.tables.updates;

import dev.sluice.client.column.Column;
import dev.sluice.client.column.DateTimeColumn;
import dev.sluice.client.sql.Sql;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.TableException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The values of a version column, as whole numbers. A new one is in the unit that the table's other writers use. */
final class Versions {
    private static final long SECONDS_TO_1980 = 315_532_800L;
    private static final long SECONDS_TO_2200 = 7_258_118_400L;

    private final TableColumn column;
    /** The digits of a second, if the type is a time. */
    private final OptionalInt precision;

    Versions(TableColumn column) {
        this.column = column;
        precision = Column.of(column.type(), ZoneOffset.UTC) instanceof DateTimeColumn times
                ? OptionalInt.of(times.precision())
                : OptionalInt.empty();
        if (precision.isEmpty() && !column.type().matches("U?Int\\d+"))
            throw new TableException("the version column %s is a %s, and must be a whole number or a time"
                    .formatted(column.name(), column.type()));
    }

    TableColumn column() {
        return column;
    }

    /** An expression for the highest version. */
    String highest() {
        String highest = "max(" + Sql.identifier(column.name()) + ")";
        return precision.isPresent() ? "reinterpretAsInt64(" + highest + ")" : "accurateCast(" + highest + ", 'Int64')";
    }

    /** The present if versions are times, or the next number if they count; above {@code highest} in either case. */
    long after(long highest, Instant now) {
        OptionalInt digits = precision.isPresent() ? precision : digitsOfATime(highest);
        long next = Math.addExact(highest, 1);
        if (digits.isEmpty()) return next;
        BigDecimal seconds = BigDecimal.valueOf(now.getEpochSecond()).add(BigDecimal.valueOf(now.getNano(), 9));
        return Math.max(next, seconds.movePointRight(digits.getAsInt()).longValue());
    }

    private static OptionalInt digitsOfATime(long number) {
        return IntStream.of(0, 3, 6, 9)
                .filter(digits -> {
                    long seconds = BigDecimal.valueOf(number, digits).longValue();
                    return seconds >= SECONDS_TO_1980 && seconds < SECONDS_TO_2200;
                })
                .findFirst();
    }

    /** The version as a value of the column. */
    Object value(long version) {
        if (precision.isEmpty()) return version;
        BigDecimal seconds = BigDecimal.valueOf(version, precision.getAsInt());
        return Instant.ofEpochSecond(
                seconds.longValue(),
                seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    }
}
