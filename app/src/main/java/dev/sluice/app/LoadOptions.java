package dev.sluice.app;

import dev.sluice.app.config.PipelineConfig;
import dev.sluice.app.config.Values;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.Guarantee;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.decode.ColumnRule;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** How {@code load} decodes and delivers. */
final class LoadOptions {
    @Option(names = "--table", required = true, paramLabel = "TABLE", description = "The table, or database.table.")
    String table = "";

    @Option(names = "--batch-rows", paramLabel = "N", description = "Rows in one insert. Default: 500000.")
    int batchRows = BatchLimits.DEFAULT.rows();

    @Option(
            names = "--give-up-after",
            paramLabel = "TIME",
            description = "How long to wait for a failing ClickHouse. Default: 10m.")
    String giveUpAfter = "10m";

    @Option(
            names = "--guarantee",
            paramLabel = "WHICH",
            description = "exactly-once (default), or at-least-once, which takes any table.")
    String guarantee = "exactly-once";

    @Option(
            names = "--column",
            paramLabel = "COLUMN=FIELD",
            description = "Fill a column from a field of another name, as in bet_id=payload.id.")
    Map<String, String> paths = new LinkedHashMap<>();

    @Option(
            names = "--format",
            paramLabel = "COLUMN=FORMAT",
            description = "The format of a column's dates, as in day=dd/MM/yyyy.")
    Map<String, String> formats = new LinkedHashMap<>();

    @Option(
            names = "--unit",
            paramLabel = "COLUMN=UNIT",
            description =
                    "What a column's numbers count since 1970: days, seconds, milliseconds, microseconds or nanoseconds.")
    Map<String, String> units = new LinkedHashMap<>();

    @Option(
            names = "--unknown-fields",
            paramLabel = "WHAT",
            description = "ignore (default), or reject their messages.")
    String unknownFields = "ignore";

    /** {@code maxWait} is how long a batch may wait for more messages. */
    PipelineConfig config(Duration maxWait) {
        Map<String, ColumnRule> rules = new HashMap<>();
        Stream.of(paths, formats, units)
                .flatMap(map -> map.keySet().stream())
                .forEach(column -> rules.put(column, rule(column)));
        TableName name = Values.at("--table", () -> TableName.parse(table));
        return new PipelineConfig(
                name.table(),
                name,
                Values.at("--batch-rows", () -> new BatchLimits(batchRows, BatchLimits.DEFAULT.bytes(), maxWait)),
                rules,
                choice("--unknown-fields", unknownFields, PipelineConfig.UnknownFields.class),
                choice("--guarantee", guarantee, Guarantee.class),
                Pipeline.DEFAULT_TIME_LIMIT,
                null,
                null,
                null);
    }

    Duration patience() {
        return Values.at("--give-up-after", () -> Values.duration(giveUpAfter));
    }

    private ColumnRule rule(String column) {
        String unitName = units.get(column);
        ColumnRule.Unit unit = unitName == null ? null : choice("--unit", unitName, ColumnRule.Unit.class);
        return Values.at("--format", () -> new ColumnRule(paths.get(column), formats.get(column), unit));
    }

    private static <E extends Enum<E>> E choice(String option, String text, Class<E> type) {
        return Values.at(option, () -> Values.choice(text, type));
    }
}
