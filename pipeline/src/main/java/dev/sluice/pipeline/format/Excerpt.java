package dev.sluice.pipeline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The beginning of some text of a message, on one line, for a dead letter's reason. */
final class Excerpt {
    private static final int MAX_LENGTH = 60;

    private Excerpt() {}

    static String of(byte[] bytes, int from, int to) {
        return of(new String(bytes, from, Math.min(to - from, 4 * MAX_LENGTH + 1), UTF_8));
    }

    static String of(String text) {
        if (text.isEmpty()) return "(empty)";
        var shown = new StringBuilder();
        int at = 0;
        for (int count = 0; at < text.length() && count < MAX_LENGTH; count++) {
            int point = text.codePointAt(at);
            shown.appendCodePoint(Character.isISOControl(point) ? ' ' : point);
            at += Character.charCount(point);
        }
        return at < text.length() ? shown + "..." : shown.toString();
    }
}
