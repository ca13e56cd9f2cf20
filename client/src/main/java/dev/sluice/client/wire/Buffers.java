package dev.sluice.client.wire;

/** The growth rule of every buffer. */
public final class Buffers {
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private Buffers() {}

    /** The next length for an array that must hold {@code needed} elements. */
    public static int grown(int length, long needed) {
        if (needed > MAX_LENGTH) throw new IllegalArgumentException("a column cannot hold more than 2 GiB");
        return (int) Math.min(MAX_LENGTH, Math.max(needed, length + (length >> 1) + 64L));
    }
}
