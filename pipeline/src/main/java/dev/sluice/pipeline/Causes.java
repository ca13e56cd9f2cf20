package dev.sluice.pipeline;

import dev.sluice.pipeline.Activity.Cause;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** Counts dead letters by the kind of their reason, for the kinds that came last. */
final class Causes {
    static final int KEPT = 20;
    private static final String VALUE = ", value ";

    private final SequencedMap<String, Cause> byKind = new LinkedHashMap<>();

    void add(String reason, String position, Instant at) {
        add(new Cause(kindOf(reason), 1, reason, position, at));
    }

    void add(Cause later) {
        Cause earlier = byKind.get(later.kind());
        long count = later.count() + (earlier == null ? 0 : earlier.count());
        byKind.putLast(later.kind(), new Cause(later.kind(), count, later.reason(), later.position(), later.at()));
        if (byKind.size() > KEPT) byKind.pollFirstEntry();
    }

    List<Cause> list() {
        return List.copyOf(byKind.values());
    }

    /** The column, if one is named, and the words of the cause up to anything that it quotes. */
    private static String kindOf(String reason) {
        int value = reason.indexOf(VALUE);
        var kind = new StringBuilder(value < 0 ? "" : reason.substring(0, value));
        for (int i = value < 0 ? 0 : Math.max(value, reason.lastIndexOf(": ")); i < reason.length(); i++) {
            char c = reason.charAt(i);
            if (c == '"' || c == '\'') break;
            if (Character.isLetter(c)) kind.append(c);
        }
        return kind.toString();
    }
}
