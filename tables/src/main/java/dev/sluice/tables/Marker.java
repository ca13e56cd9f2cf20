package dev.sluice.tables;

import java.util.UUID;

/** The hidden column that says which batch wrote a row. The server fills it from the insert's deduplication token. */
public final class Marker {
    public static final String COLUMN = "_sluice_batch";
    /** A marker is the seconds since 1970, followed by so many random bits. */
    public static final int RANDOM_BITS = 31;

    private static final String PREFIX = "sluice-";
    private static final String PATTERN = "'^" + PREFIX + "([0-9]+)'";

    static final String DEFINITION =
            COLUMN + " UInt64 MATERIALIZED toUInt64OrZero(extract(getSetting('insert_deduplication_token'), " + PATTERN
                    + ")) CODEC(ZSTD(1))";

    private Marker() {}

    /** A token that was never used, whose rows get {@code marker}. */
    public static String freshToken(long marker) {
        return PREFIX + marker + "-" + UUID.randomUUID().toString().replace("-", "");
    }

    static boolean is(TableColumn column) {
        return column.name().equals(COLUMN)
                && column.type().equals("UInt64")
                && column.kind().equals("MATERIALIZED")
                && column.expression().contains(PATTERN);
    }
}
