package dev.sluice.tables.sync;

/** The first and last value of a rollup's time key in some of its rows, in days or seconds since 1970. */
record Span(long low, long high) {
    /** For rows that could be anywhere, as in a rollup that has no time key. */
    static final Span ALL = new Span(Long.MIN_VALUE, Long.MAX_VALUE);

    Span with(Span other) {
        return new Span(Math.min(low, other.low), Math.max(high, other.high));
    }
}
