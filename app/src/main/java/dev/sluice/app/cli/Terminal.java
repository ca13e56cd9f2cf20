package dev.sluice.app.cli;

import dev.sluice.tables.sync.Synced;
import java.util.Locale;

/** Text for people. */
public final class Terminal {
    private Terminal() {}

    /** Whether a person is watching. */
    public static boolean isInteractive() {
        return Boolean.getBoolean("sluice.terminal");
    }

    /** Text that cannot break a line or drive the terminal. */
    public static String oneLine(String text) {
        return text.strip().replaceAll("\\s*[\\r\\n]\\s*", " ").replaceAll("\\p{Cc}", "?");
    }

    /** For example "1 row" or "20,000 rows". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    public static String describe(Synced synced) {
        return count(synced.written(), "row") + " written, " + synced.deleted() + " deleted";
    }
}
