package dev.sluice.pipeline.decode;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that a broker keeps beside a message, which a {@link ColumnRule} can put in a column.
 *
 * @param header the name, for {@link Kind#HEADER} alone
 */
public record EnvelopePart(Kind kind, @Nullable String header) {
    public static final EnvelopePart TOPIC = new EnvelopePart(Kind.TOPIC, null);
    public static final EnvelopePart PARTITION = new EnvelopePart(Kind.PARTITION, null);
    public static final EnvelopePart OFFSET = new EnvelopePart(Kind.OFFSET, null);
    public static final EnvelopePart TIMESTAMP = new EnvelopePart(Kind.TIMESTAMP, null);
    public static final EnvelopePart KEY = new EnvelopePart(Kind.KEY, null);
    /** All headers: an object, or for an Array column, pairs of a name and a value. */
    public static final EnvelopePart HEADERS = new EnvelopePart(Kind.HEADERS, null);

    public static final EnvelopePart HEADER_NAMES = new EnvelopePart(Kind.HEADER_NAMES, null);
    public static final EnvelopePart HEADER_VALUES = new EnvelopePart(Kind.HEADER_VALUES, null);

    private static final String HEADER_PREFIX = "header:";

    /** The parts that there are. */
    public enum Kind {
        TOPIC,
        PARTITION,
        OFFSET,
        TIMESTAMP,
        KEY,
        HEADERS,
        HEADER_NAMES,
        HEADER_VALUES,
        HEADER
    }

    public EnvelopePart {
        if (kind == Kind.HEADER && (header == null || header.isEmpty()))
            throw new IllegalArgumentException("the header's name is empty");
        if (kind != Kind.HEADER && header != null) throw new IllegalArgumentException("only a header has a name");
    }

    /** The last header of this name. */
    public static EnvelopePart header(String name) {
        return new EnvelopePart(Kind.HEADER, name);
    }

    /** Reads what {@link #toString} writes, such as {@code key}, {@code header-names} or {@code header:trace-id}. */
    public static EnvelopePart parse(String text) {
        if (text.regionMatches(true, 0, HEADER_PREFIX, 0, HEADER_PREFIX.length()))
            return header(text.substring(HEADER_PREFIX.length()).strip());
        for (Kind kind : Kind.values()) {
            if (kind != Kind.HEADER && word(kind).equalsIgnoreCase(text)) return new EnvelopePart(kind, null);
        }
        throw new IllegalArgumentException("expected topic, partition, offset, timestamp, key, headers, header-names,"
                + " header-values or header:NAME, but found " + text);
    }

    private static String word(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    @Override
    public String toString() {
        return header == null ? word(kind) : HEADER_PREFIX + header;
    }
}
