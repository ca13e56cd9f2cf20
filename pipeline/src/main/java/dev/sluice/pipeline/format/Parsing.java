package dev.sluice.pipeline.format;

import dev.sluice.client.sql.Sql;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * How messages are parsed. Sluice acts on the settings that decide where rows and fields end, and passes on those that
 * concern single values.
 *
 * @param exact whether a value that the server would alter is refused
 */
record Parsing(boolean exact, Map<String, String> settings) {
    private static final String DELIMITER = "format_csv_delimiter";
    private static final String SKIP_UNKNOWN = "input_format_skip_unknown_fields";
    private static final String CSV_HEADER = "input_format_csv_detect_header";
    private static final String TSV_HEADER = "input_format_tsv_detect_header";
    private static final String TSV_CRLF = "input_format_tsv_crlf_end_of_line";
    private static final String NESTED_JSON = "input_format_import_nested_json";
    private static final String TIME_FORMAT = "date_time_input_format";
    private static final String PRECISE_FLOATS = "precise_float_parsing";

    /** None of these can be part of a number, a time or a null. */
    private static final String DELIMITERS = ",;|\t^~#!\u0001\u001f";

    private static final Set<String> EXACT = Set.of(DELIMITER, SKIP_UNKNOWN);
    private static final Set<String> OWN =
            Set.of(DELIMITER, SKIP_UNKNOWN, CSV_HEADER, TSV_HEADER, TSV_CRLF, NESTED_JSON, FormatDecoding.EXPRESSIONS);
    private static final Set<String> PASSED_ON = Set.of(
            TIME_FORMAT,
            PRECISE_FLOATS,
            "session_timezone",
            "bool_true_representation",
            "bool_false_representation",
            "input_format_csv_enum_as_number",
            "input_format_tsv_enum_as_number",
            "input_format_ipv4_default_on_conversion_error",
            "input_format_ipv6_default_on_conversion_error",
            "input_format_json_named_tuples_as_objects",
            "input_format_json_ignore_unknown_keys_in_named_tuple",
            "input_format_json_defaults_for_missing_elements_in_named_tuple",
            "input_format_json_read_arrays_as_strings",
            "input_format_json_read_bools_as_numbers",
            "input_format_json_read_bools_as_strings",
            "input_format_json_read_numbers_as_strings",
            "input_format_json_read_objects_as_strings");

    Parsing {
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
        Set<String> known = new TreeSet<>(exact ? EXACT : OWN);
        if (!exact) known.addAll(PASSED_ON);
        settings.forEach((name, value) -> {
            if (!known.contains(name))
                throw new IllegalArgumentException(
                        "the setting " + name + " is not one of " + String.join(", ", known));
            if (name.equals(DELIMITER)) checkDelimiter(value);
            else if (OWN.contains(name)) truth(name, value);
        });
    }

    static boolean isLenientSetting(String name) {
        return OWN.contains(name) || PASSED_ON.contains(name);
    }

    private static void checkDelimiter(String value) {
        if (value.length() != 1 || !DELIMITERS.contains(value)) {
            throw new IllegalArgumentException(
                    DELIMITER + " must be a tab, byte 1, byte 31 or one of , ; | ^ ~ # !, not " + Sql.string(value));
        }
    }

    private static boolean truth(String name, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "1", "true" -> true;
            case "0", "false" -> false;
            default -> throw new IllegalArgumentException(name + " must be 0 or 1, not " + Sql.string(value));
        };
    }

    private boolean isOn(String name, boolean byDefault) {
        String value = settings.get(name);
        return value == null ? byDefault : truth(name, value);
    }

    char csvDelimiter() {
        return settings.getOrDefault(DELIMITER, ",").charAt(0);
    }

    boolean skipsUnknownNames() {
        return isOn(SKIP_UNKNOWN, !exact);
    }

    /** Whether a first row of column names is taken for a header, although the format has none. */
    boolean detectsHeader(Format.Family family) {
        return (family == Format.Family.CSV && isOn(CSV_HEADER, !exact))
                || (family == Format.Family.TSV && isOn(TSV_HEADER, !exact));
    }

    boolean allowsCrlfInTsv() {
        return isOn(TSV_CRLF, exact);
    }

    boolean allowsExpressions() {
        return isOn(FormatDecoding.EXPRESSIONS, false);
    }

    boolean importsNestedJson() {
        return isOn(NESTED_JSON, false);
    }

    /** The settings for the server, besides those that the syntax needs. */
    Map<String, Object> forServer() {
        Map<String, Object> all = new HashMap<>(settings);
        all.keySet().retainAll(PASSED_ON);
        all.put("input_format_null_as_default", 1);
        if (!exact) return all;
        // The checks know what the server makes of a value only under these, whatever the user's profile says.
        all.put(TIME_FORMAT, "best_effort");
        all.put(PRECISE_FLOATS, 1);
        all.put("input_format_ipv4_default_on_conversion_error", 0);
        all.put("input_format_ipv6_default_on_conversion_error", 0);
        all.put("input_format_csv_enum_as_number", 0);
        all.put("input_format_tsv_enum_as_number", 0);
        return all;
    }

    String fingerprint() {
        var text = new StringBuilder(exact ? "exact" : "lenient");
        settings.forEach(
                (name, value) -> text.append(' ').append(name).append('=').append(Sql.string(value)));
        return text.toString();
    }
}
