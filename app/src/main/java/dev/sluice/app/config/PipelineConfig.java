package dev.sluice.app.config;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.Guarantee;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.decode.Decoding;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;

/** One pipeline, as a configuration or a command line describes it. */
public record PipelineConfig(
        String name,
        TableName table,
        BatchLimits batch,
        Map<String, ColumnRule> columns,
        UnknownFields unknownFields,
        Guarantee guarantee) {

    /** What becomes of a field that has no column. */
    public enum UnknownFields {
        IGNORE,
        REJECT
    }

    static PipelineConfig read(String name, Section section) {
        section.allowing("table", "batch", "columns", "unknown-fields", "guarantee");
        Section batch = section.section("batch").allowing("rows", "bytes", "wait");
        int rows = batch.value("rows", Values::count).orElse(BatchLimits.DEFAULT.rows());
        long bytes = batch.value("bytes", Values::bytes).orElse(BatchLimits.DEFAULT.bytes());
        Duration wait = batch.value("wait", Values::duration).orElse(BatchLimits.DEFAULT.maxWait());
        Section columns = section.section("columns");
        return new PipelineConfig(
                name,
                section.required("table", TableName::parse),
                section.at("batch", () -> new BatchLimits(rows, bytes, wait)),
                columns.keys().stream().collect(Collectors.toMap(column -> column, column -> rule(columns, column))),
                section.value("unknown-fields", text -> Values.choice(text, UnknownFields.class))
                        .orElse(UnknownFields.IGNORE),
                section.value("guarantee", text -> Values.choice(text, Guarantee.class))
                        .orElse(Guarantee.EXACTLY_ONCE));
    }

    private static ColumnRule rule(Section columns, String column) {
        if (!columns.isSection(column)) return columns.required(column, ColumnRule.DEFAULT::withPath);
        Section rule = columns.section(column).allowing("field", "format", "unit");
        String field = rule.text("field").orElse(null);
        String format = rule.text("format").orElse(null);
        ColumnRule.Unit unit = rule.value("unit", text -> Values.choice(text, ColumnRule.Unit.class))
                .orElse(null);
        return rule.at("format", () -> new ColumnRule(field, format, unit));
    }

    public Pipeline.Builder builder(ClickHouse db) {
        return Pipeline.builder(db, table.toString())
                .name(name)
                .batch(batch)
                .decoding(Decoding.json(columns, unknownFields == UnknownFields.REJECT))
                .guarantee(guarantee);
    }
}
