package dev.sluice.app.manage;

import dev.sluice.app.config.Values;
import dev.sluice.client.column.BoolColumn;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.DateColumn;
import dev.sluice.client.column.DateTimeColumn;
import dev.sluice.client.column.DecimalColumn;
import dev.sluice.client.column.FloatColumn;
import dev.sluice.client.column.IntColumn;
import dev.sluice.client.column.LowCardinalityColumn;
import dev.sluice.client.column.NullableColumn;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/** Reads an option's text as a value for a column. Whether the column can hold it is checked when it is bound. */
record TypedText(ZoneId serverZone, Instant now) {
    Object value(String text, String type) {
        try {
            return value(text, Column.of(type, serverZone));
        } catch (NumberFormatException | DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' does not fit " + type
                            + (text.equalsIgnoreCase("NULL") ? "; for NULL, use --compute" : ""),
                    e);
        }
    }

    private Object value(String text, Column column) {
        return switch (column) {
            case NullableColumn nullable -> value(text, nullable.values());
            case LowCardinalityColumn coded -> value(text, coded.dictionary());
            case IntColumn _, DecimalColumn _ -> new BigDecimal(text);
            case FloatColumn _ -> Double.valueOf(text);
            case BoolColumn _ -> Values.flag(text);
            case DateColumn _ -> LocalDate.parse(text);
            case DateTimeColumn times -> text.equals("now") ? now : time(text, times.zone());
            default -> text;
        };
    }

    private static Instant time(String text, ZoneId zone) {
        var time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
        if (time instanceof OffsetDateTime exact) return exact.toInstant();
        LocalDateTime local = LocalDateTime.from(time);
        if (zone.getRules().getValidOffsets(local).size() != 1)
            throw new IllegalArgumentException("the clocks of " + zone + " skip or repeat " + text + "; add an offset");
        return local.atZone(zone).toInstant();
    }
}
