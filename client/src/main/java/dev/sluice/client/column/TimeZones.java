package dev.sluice.client.column;

import dev.sluice.client.sql.Sql;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** ClickHouse's names for time zones. */
public final class TimeZones {
    private static final String FIXED = "Fixed/UTC";

    private TimeZones() {}

    /**
     * The zone that ClickHouse calls {@code name}, such as {@code Europe/Malta} or {@code Fixed/UTC+05:30:00}.
     *
     * @throws IllegalArgumentException if this Java does not know it
     */
    public static ZoneId of(String name) {
        try {
            return name.startsWith(FIXED)
                    ? ZoneOffset.of(name.substring(FIXED.length()))
                    : ZoneId.of(name, ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("the time zone " + Sql.string(name) + " is unknown to this Java", e);
        }
    }
}
