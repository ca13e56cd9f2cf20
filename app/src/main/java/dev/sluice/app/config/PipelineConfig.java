package dev.sluice.app.config;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.Guarantee;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.EnvelopePart;
import dev.sluice.pipeline.format.FormatDecoding;
import dev.sluice.pipeline.registry.SchemaRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pipeline, as a configuration or a command line describes it. */
public record PipelineConfig(
        String name,
        TableName table,
        BatchLimits batch,
        Map<String, ColumnRule> columns,
        UnknownFields unknownFields,
        Guarantee guarantee,
        Duration insertTimeout,
        @Nullable KafkaConfig kafka,
        @Nullable SchemaRegistry registry,
        @Nullable FormatDecoding format) {

    /** What becomes of a field that has no column. */
    public enum UnknownFields {
        IGNORE,
        REJECT
    }

    static PipelineConfig read(String name, Section section) {
        section.allowing(
                "kafka",
                "table",
                "format",
                "schema-registry",
                "batch",
                "columns",
                "unknown-fields",
                "guarantee",
                "insert-timeout");
        if (section.has("schema-registry") && !section.has("kafka"))
            throw new IllegalArgumentException(section.pathOf("schema-registry") + " needs kafka");
        Section columns = section.section("columns");
        Map<String, ColumnRule> rules =
                columns.keys().stream().collect(Collectors.toMap(column -> column, column -> rule(columns, column)));
        UnknownFields unknownFields = section.value("unknown-fields", text -> Values.choice(text, UnknownFields.class))
                .orElse(UnknownFields.IGNORE);
        return new PipelineConfig(
                name,
                section.required("table", TableName::parse),
                batch(section, BatchLimits.DEFAULT),
                rules,
                unknownFields,
                section.value("guarantee", text -> Values.choice(text, Guarantee.class))
                        .orElse(Guarantee.EXACTLY_ONCE),
                section.value("insert-timeout", PipelineConfig::insertTimeout).orElse(Pipeline.DEFAULT_TIME_LIMIT),
                section.has("kafka") ? KafkaConfig.read(name, section) : null,
                RegistryConfig.read(section).orElse(null),
                FormatConfig.read(section, rules, unknownFields == UnknownFields.REJECT)
                        .orElse(null));
    }

    static BatchLimits batch(Section parent, BatchLimits defaults) {
        Section batch = parent.section("batch").allowing("rows", "bytes", "wait");
        int rows = batch.value("rows", Values::count).orElse(defaults.rows());
        long bytes = batch.value("bytes", Values::bytes).orElse(defaults.bytes());
        Duration wait = batch.value("wait", Values::duration).orElse(defaults.maxWait());
        return parent.at("batch", () -> new BatchLimits(rows, bytes, wait));
    }

    private static Duration insertTimeout(String text) {
        Duration timeout = Values.duration(text);
        if (timeout.toSeconds() < 1) throw new IllegalArgumentException("it must be at least 1s");
        return timeout;
    }

    private static ColumnRule rule(Section columns, String column) {
        if (!columns.isSection(column)) return columns.required(column, ColumnRule.DEFAULT::withPath);
        Section rule = columns.section(column).allowing("field", "from", "format", "unit");
        String field = rule.text("field").orElse(null);
        String format = rule.text("format").orElse(null);
        ColumnRule.Unit unit = rule.value("unit", text -> Values.choice(text, ColumnRule.Unit.class))
                .orElse(null);
        ColumnRule ofField = rule.at("format", () -> new ColumnRule(field, format, unit));
        return rule.value("from", text -> ofField.withPart(EnvelopePart.parse(text)))
                .orElse(ofField);
    }

    public Pipeline.Builder builder(ClickHouse db) {
        return Pipeline.builder(db, table.toString())
                .name(name)
                .batch(batch)
                .insertTimeLimit(insertTimeout)
                .decoding(decoding())
                .guarantee(guarantee);
    }

    /** Whether decoding may need more of a record than its value. With a registry, a header can name the schema. */
    public boolean readsEnvelopes() {
        return registry != null || columns.values().stream().anyMatch(rule -> rule.part() != null);
    }

    private Decoding decoding() {
        if (format != null) return format;
        boolean reject = unknownFields == UnknownFields.REJECT;
        return registry == null ? Decoding.json(columns, reject) : registry.decoding(columns, reject);
    }
}
