package dev.sluice.pipeline.format;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One of ClickHouse's formats whose messages can be joined into one insert. There is one instance of each. */
public final class Format {
    enum Family {
        VALUES(false, "Values"),
        TSV(true, "TSV", "TabSeparated"),
        CSV(true, "CSV"),
        JSON_OBJECTS(false, "JSONEachRow", "JSONLines", "NDJSON"),
        JSON_ARRAYS(true, "JSONCompactEachRow"),
        ROW_BINARY(true, "RowBinary"),
        ROW_BINARY_WITH_DEFAULTS(false, "RowBinaryWithDefaults"),
        NATIVE(false, "Native");

        private final boolean takesHeader;

        @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
        private final List<String> names;

        Family(boolean takesHeader, String... names) {
            this.takesHeader = takesHeader;
            this.names = List.of(names);
        }
    }

    /** What each message begins with. */
    enum Header {
        NONE(""),
        NAMES("WithNames"),
        NAMES_AND_TYPES("WithNamesAndTypes");

        private final String suffix;

        Header(String suffix) {
            this.suffix = suffix;
        }
    }

    private static final Map<String, Format> BY_NAME = byName();

    final Family family;
    final Header header;

    private Format(Family family, Header header) {
        this.family = family;
        this.header = header;
    }

    private static Map<String, Format> byName() {
        Map<String, Format> formats = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Family family : Family.values()) {
            for (Header header : family.takesHeader ? List.of(Header.values()) : List.of(Header.NONE)) {
                var format = new Format(family, header);
                family.names.forEach(name -> formats.put(name + header.suffix, format));
            }
        }
        return formats;
    }

    /** The format that has this name in ClickHouse, in any case; empty if there is none, or its messages cannot be joined. */
    public static Optional<Format> find(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    /**
     * The format that {@link #find} gives.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Format named(String name) {
        return find(name)
                .orElseThrow(() -> new IllegalArgumentException("expected Values, JSONEachRow, Native, "
                        + "RowBinaryWithDefaults, or one of CSV, TSV, JSONCompactEachRow and RowBinary, which may end in "
                        + "WithNames or WithNamesAndTypes, but found " + name));
    }

    /** Whether values are bytes, and not text. */
    public boolean isBinary() {
        return family == Family.ROW_BINARY || family == Family.ROW_BINARY_WITH_DEFAULTS || family == Family.NATIVE;
    }

    /** Whether its bytes can be split into values only by types that it does not state. */
    public boolean needsTypes() {
        return isBinary() && family != Family.NATIVE && header != Header.NAMES_AND_TYPES;
    }

    /** Whether a value finds its column by its place in the row. */
    public boolean isPositional() {
        return header == Header.NONE && family != Family.JSON_OBJECTS && family != Family.NATIVE;
    }

    /** The name, which is the same for all of its aliases. */
    @Override
    public String toString() {
        return family.names.getFirst() + header.suffix;
    }
}
