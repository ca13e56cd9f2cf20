package dev.sluice.client.mapping;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How a field finds its column: exactly, or else ignoring case and underscores where that is unambiguous. */
public final class Names {
    private static final int NONE = -1;

    private final Map<String, Integer> exact = new HashMap<>();
    private final Map<String, Integer> folded = new HashMap<>();

    public Names(List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            exact.putIfAbsent(names.get(i), i);
            folded.merge(fold(names.get(i)), i, (first, second) -> NONE);
        }
    }

    /** The index of the name that {@code field} means, or -1. */
    public int indexOf(String field) {
        Integer index = exact.get(field);
        return index != null ? index : folded.getOrDefault(fold(field), NONE);
    }

    /** Whether {@code field} is none of the names, and is like several. */
    public boolean isAmbiguous(String field) {
        return indexOf(field) == NONE && folded.containsKey(fold(field));
    }

    /** The name without its case and underscores. */
    public static String fold(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }
}
