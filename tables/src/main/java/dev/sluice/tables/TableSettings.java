package dev.sluice.tables;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.Reads;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings that are in effect for the MergeTree tables of one server: a table's own, or else the server's. */
public final class TableSettings {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,18})([kMGT]?)(i?)");

    private record Setting(String name, String value) {}

    private final Queries db;
    private final Map<String, Map<String, String>> defaults = new HashMap<>();

    public TableSettings(Queries db) {
        this.db = db;
    }

    /** All of them, for a table with this {@link Table#engineClause}. */
    public Map<String, String> of(String engineClause) {
        String source =
                engineClause.startsWith("Replicated") ? "replicated_merge_tree_settings" : "merge_tree_settings";
        Map<String, String> settings = new HashMap<>(defaults.computeIfAbsent(source, table -> read(db, table)));
        settings.putAll(EngineClause.settings(engineClause));
        return settings;
    }

    /** The settings of this user's statements. */
    public static Map<String, String> ofSession(Queries db) {
        return read(db, "settings");
    }

    private static Map<String, String> read(Queries db, String table) {
        Map<String, String> settings = new HashMap<>();
        for (Setting setting :
                Reads.exact(db, "SELECT name, value FROM system." + table).list(Setting.class))
            settings.put(setting.name, setting.value);
        return settings;
    }

    /** A number as the server reads it, such as {@code 3k} or {@code 1Gi}; 0 for a setting that is missing. */
    public static long number(Map<String, String> settings, String name) {
        Matcher parts = AMOUNT.matcher(settings.getOrDefault(name, "0"));
        // Anything else is too long to be a limit.
        if (!parts.matches()) return Long.MAX_VALUE;
        int power = parts.group(2).isEmpty() ? 0 : 1 + "kMGT".indexOf(parts.group(2));
        return (long) (Long.parseLong(parts.group(1)) * Math.pow(parts.group(3).isEmpty() ? 1000 : 1024, power));
    }

    public static boolean isOn(Map<String, String> settings, String name) {
        return !settings.getOrDefault(name, "0").toLowerCase(Locale.ROOT).matches("0|false");
    }
}
