package dev.sluice.bench.client;

import java.util.function.Consumer;

/** A sum over rows, in any order. A thorough one covers every value; the other adds almost nothing to a timing. */
final class Digest implements Consumer<Digest.Part> {
    interface Part {
        /** A number from the row that is cheap to get. */
        long glance();
    }

    private final boolean thorough;
    /** Rows must be seen to escape, or the JIT need not build them. */
    private final Part[] recent = new Part[16];

    private int count;
    private long sum;

    Digest(boolean thorough) {
        this.thorough = thorough;
    }

    @Override
    public void accept(Part row) {
        recent[count++ & (recent.length - 1)] = row;
        sum += thorough ? row.hashCode() : row.glance();
    }

    long value() {
        return 31 * sum + count;
    }
}
