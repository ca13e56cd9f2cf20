package dev.sluice.app.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.app.config.PipelineConfig;
import dev.sluice.app.config.Values;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.Guarantee;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.decode.ColumnRule;
import dev.sluice.pipeline.letters.Origin;
import dev.sluice.pipeline.source.RefusedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** How {@code load}, and a replay of its dead letters, decode and deliver. */
public final class LoadOptions {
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
    @Nullable
    String unknownFields;

    /** {@code maxWait} is how long a batch may wait for more messages. */
    PipelineConfig config(TableName name, Duration maxWait) {
        Map<String, ColumnRule> rules = new HashMap<>();
        Stream.of(paths, formats, units)
                .flatMap(map -> map.keySet().stream())
                .forEach(column -> rules.put(column, rule(column)));
        return new PipelineConfig(
                name.table() + decodingText(),
                name,
                Values.at("--batch-rows", () -> new BatchLimits(batchRows, BatchLimits.DEFAULT.bytes(), maxWait)),
                rules,
                choice(
                        "--unknown-fields",
                        requireNonNullElse(unknownFields, "ignore"),
                        PipelineConfig.UnknownFields.class),
                choice("--guarantee", guarantee, Guarantee.class),
                Pipeline.DEFAULT_TIME_LIMIT,
                null,
                null,
                null);
    }

    /** The pipeline of the load that left these letters, with the options given here in place of its own. */
    public PipelineConfig overThoseOf(Origin load) {
        TableName table = TableName.parse(load.table());
        if (!load.pipeline().equals(table.table()) && !load.pipeline().startsWith(table.table() + " --"))
            throw new RefusedException("these letters are from a program's own pipeline, whose decoding is unknown");
        String[] earlier = Stream.of(
                        load.pipeline().substring(table.table().length()).split(" ", -1))
                .skip(1)
                .map(option -> option.replace("%20", " ").replace("%25", "%"))
                .toArray(String[]::new);
        LoadOptions merged = CommandLine.populateCommand(new LoadOptions(), earlier);
        merged.paths.putAll(paths);
        merged.formats.putAll(formats);
        merged.units.putAll(units);
        if (unknownFields != null) merged.unknownFields = unknownFields;
        merged.batchRows = batchRows;
        merged.guarantee = guarantee;
        return merged.config(table, BatchLimits.DEFAULT.maxWait());
    }

    public boolean changesDecoding() {
        return !decodingText().isEmpty();
    }

    /** It ends the pipeline's name, so that dead letters say how they are to be decoded. Later releases must read it. */
    private String decodingText() {
        List<String> options = new ArrayList<>();
        paths.forEach((column, path) -> options.add("--column=" + column + "=" + path));
        formats.forEach((column, format) -> options.add("--format=" + column + "=" + format));
        units.forEach((column, unit) -> options.add("--unit=" + column + "=" + unit));
        if (unknownFields != null) options.add("--unknown-fields=" + unknownFields);
        return options.stream()
                .map(option -> " " + option.replace("%", "%25").replace(" ", "%20"))
                .collect(joining());
    }

    public Duration patience() {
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
