package dev.sluice.pipeline.decode;

import org.jspecify.annotations.Nullable;

/**
 * How one column is read from JSON, where the defaults do not fit.
 *
 * @param path the field that holds it, with dots between levels
 * @param format a {@link DateTimeFormatter} pattern for its dates and times
 * @param unit what a bare number counts since 1970
 */
public record ColumnRule(
        @Nullable String path,
        @Nullable String format,
        @Nullable Unit unit) {
    public static final ColumnRule DEFAULT = new ColumnRule(null, null, null);

    /** What a number can count. */
    public enum Unit {
        DAYS,
        SECONDS,
        MILLISECONDS,
        MICROSECONDS,
        NANOSECONDS
    }

    public ColumnRule {
        if (path != null && path.isEmpty()) throw new IllegalArgumentException("the field's name is empty");
        if (format != null) TimeDecoder.formatter(format);
    }

    public ColumnRule withPath(String newPath) {
        return new ColumnRule(newPath, format, unit);
    }

    public ColumnRule withFormat(String newFormat) {
        return new ColumnRule(path, newFormat, unit);
    }

    public ColumnRule withUnit(Unit newUnit) {
        return new ColumnRule(path, format, newUnit);
    }
}
