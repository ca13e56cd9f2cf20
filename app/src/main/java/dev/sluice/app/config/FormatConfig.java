package dev.sluice.app.config;

import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.format.FormatDecoding;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a pipeline's {@code format}: a name, or a mapping that holds one. */
final class FormatConfig {
    private static final String KEY = "format";

    private FormatConfig() {}

    /** Empty if Sluice is to decode the messages itself. */
    static Optional<FormatDecoding> read(Section pipeline, Map<String, ColumnRule> rules, boolean rejectUnknown) {
        if (!pipeline.has(KEY)) return Optional.empty();
        if (!pipeline.has("kafka") || pipeline.has("schema-registry"))
            throw new IllegalArgumentException(pipeline.pathOf(KEY) + " needs kafka, and no schema-registry");
        if (!pipeline.isSection(KEY)) {
            Format format = pipeline.required(KEY, FormatConfig::named);
            return Optional.of(pipeline.at(KEY, () -> decoding(format, List.of(), ",", rules, rejectUnknown)));
        }
        Section section = pipeline.section(KEY).allowing("name", "columns", "delimiter");
        Format format = section.required("name", FormatConfig::named);
        List<String> columns = section.list("columns");
        String delimiter = section.text("delimiter").orElse(",");
        return Optional.of(pipeline.at(KEY, () -> decoding(format, columns, delimiter, rules, rejectUnknown)));
    }

    private static Format named(String name) {
        if (name.regionMatches(true, 0, "Avro", 0, 4))
            throw new IllegalArgumentException("for Avro, give schema-registry in place of format");
        return Format.named(name);
    }

    private static FormatDecoding decoding(
            Format format,
            List<String> columns,
            String delimiter,
            Map<String, ColumnRule> rules,
            boolean rejectUnknown) {
        return FormatDecoding.exact(format)
                .columns(columns)
                .envelope(rules)
                .settings(Map.of(
                        "format_csv_delimiter",
                        delimiter,
                        "input_format_skip_unknown_fields",
                        rejectUnknown ? "0" : "1"));
    }
}
