package dev.sluice.pipeline.decode;

import org.jspecify.annotations.Nullable;

/**
 * How one column is read from a message, where the defaults do not fit.
 *
 * @param path the field that holds it, with dots between levels
 * @param format a {@link java.time.format.DateTimeFormatter} pattern for its dates and times
 * @param unit what a bare number counts since 1970
 * @param part what fills it in place of a field
 */
public record ColumnRule(
        @Nullable String path,
        @Nullable String format,
        @Nullable Unit unit,
        @Nullable EnvelopePart part) {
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
        if (path != null && part != null)
            throw new IllegalArgumentException("a column takes either a field or the " + part + ", not both");
    }

    /** A rule for a column that a field fills. */
    public ColumnRule(@Nullable String path, @Nullable String format, @Nullable Unit unit) {
        this(path, format, unit, null);
    }

    public ColumnRule withPath(String newPath) {
        return new ColumnRule(newPath, format, unit, part);
    }

    public ColumnRule withFormat(String newFormat) {
        return new ColumnRule(path, newFormat, unit, part);
    }

    public ColumnRule withUnit(Unit newUnit) {
        return new ColumnRule(path, format, newUnit, part);
    }

    public ColumnRule withPart(EnvelopePart newPart) {
        return new ColumnRule(path, format, unit, newPart);
    }

    /** Why it cannot apply to a column of this type; null if it can. */
    @Nullable
    String misfit(String type) {
        if ((format != null || unit != null) && !type.contains("Date") && !type.contains("Time"))
            return "a format or unit means nothing to " + type;
        return part == null ? null : EnvelopeColumns.misfit(part, type);
    }

    /** Stored announcements hold a hash of this, so a rule's text must never change. */
    String fingerprint() {
        return path + " " + format + " " + unit + (part == null ? "" : " from " + part);
    }
}
