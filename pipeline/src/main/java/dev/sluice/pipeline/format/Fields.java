package dev.sluice.pipeline.format;

import dev.sluice.pipeline.decode.BadMessageException;
import java.util.Arrays;

/** Where the fields of one row are in their message. In a JSON object, names and values take turns. */
final class Fields {
    private static final int MAX_COUNT = 100_000;

    private int[] bounds = new int[32];
    private int count;

    void clear() {
        count = 0;
    }

    void add(int from, int to) {
        if (count == MAX_COUNT) throw new BadMessageException("a row has over 100,000 names and values");
        if (2 * count == bounds.length) bounds = Arrays.copyOf(bounds, 2 * bounds.length);
        bounds[2 * count] = from;
        bounds[2 * count++ + 1] = to;
    }

    int count() {
        return count;
    }

    int from(int field) {
        return bounds[2 * field];
    }

    int to(int field) {
        return bounds[2 * field + 1];
    }

    boolean isEmpty(int field) {
        return from(field) == to(field);
    }
}
