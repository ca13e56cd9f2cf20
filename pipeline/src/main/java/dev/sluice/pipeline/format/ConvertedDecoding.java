package dev.sluice.pipeline.format;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.ClickHouseException;
import dev.sluice.client.Queries;
import dev.sluice.client.Result;
import dev.sluice.client.ServerException;
import dev.sluice.client.column.ArrayColumn;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.StringColumn;
import dev.sluice.client.column.TupleColumn;
import dev.sluice.client.proof.Ending;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Decodes messages that cannot be joined, such as Parquet files. The server parses each one in a query of its own, as
 * leniently as in a direct insert, and returns its columns.
 */
public final class ConvertedDecoding implements Decoding {
    /** Each reads a value alike whether its column is Nullable or not, and needs no schema beside the message. */
    private static final List<String> FORMATS = List.of(
            "Parquet",
            "Arrow",
            "ArrowStream",
            "ORC",
            "Avro",
            "JSON",
            "JSONCompact",
            "JSONColumns",
            "JSONCompactColumns",
            "JSONObjectEachRow",
            "JSONStringsEachRow",
            "JSONCompactStringsEachRow",
            "TSKV");

    private static final int ACCESS_DENIED = 497;
    private static final int MAX_RESULT_BYTES = 64 << 20;

    private final Queries db;
    private final String format;
    private final Map<String, String> settings;
    private final Map<String, String> formerTypes;
    /** Knows the columns. */
    private final FormatDecoding listed;

    /** @throws IllegalArgumentException if the format is not one that can be converted */
    public ConvertedDecoding(Queries db, String format, List<String> columns, Map<String, String> settings) {
        this(db, format, columns, settings, Map.of());
    }

    /** The same for messages that were {@linkplain FormatDecoding#writtenFor written for} these types. */
    public ConvertedDecoding(
            Queries db,
            String format,
            List<String> columns,
            Map<String, String> settings,
            Map<String, String> formerTypes) {
        if (FORMATS.stream().noneMatch(format::equalsIgnoreCase))
            throw new IllegalArgumentException("its format is " + Excerpt.of(format));
        this.db = db;
        this.formerTypes = Map.copyOf(formerTypes);
        this.format = format;
        this.settings = Map.copyOf(settings);
        listed = FormatDecoding.lenient(Format.named("RowBinary"))
                .columns(columns)
                .writtenFor(formerTypes)
                .settings(settings);
    }

    @Override
    public Decoder into(Rows rows) {
        var targets = new Targets(rows, listed.namesIn(rows.table()), Map.of(), true, formerTypes);
        Types.requireDeclared(targets, format);
        String sql = "SELECT * FROM format(%s, %s, (SELECT [any(data)] FROM _sluice_message)[1])"
                .formatted(Sql.string(format), Sql.string(structure(targets)));
        return message -> convert(sql, message, targets);
    }

    /** A value that a message leaves out comes back as NULL, and so can take its column's default. */
    private String structure(Targets targets) {
        var structure = new StringJoiner(", ");
        for (int target = 0; target < targets.count(); target++) {
            Column bare = Types.bare(targets.asWritten(target));
            boolean compound = bare instanceof ArrayColumn || bare instanceof TupleColumn;
            String name = targets.names().get(target);
            if ((compound || targets.keepsNull(target))
                    && targets.definitions().get(target).isComputed())
                throw new RefusedException(
                        "in " + format + ", Sluice cannot tell whether " + name + " takes its default");
            structure.add(Sql.identifier(name) + (compound ? " " + bare.type() : " Nullable(" + bare.type() + ")"));
        }
        return structure.toString();
    }

    private void convert(String sql, Message message, Targets targets) {
        var data = (StringColumn) Column.of("String", ZoneOffset.UTC);
        data.appendBytes(message.array(), message.start(), message.length());
        targets.beginMessage();
        try (Result result = Reads.exact(db, sql)
                .settings(settings)
                .setting("allow_experimental_analyzer", 1)
                .setting("input_format_null_as_default", 1)
                .setting("input_format_json_validate_types_from_metadata", 0)
                .setting("max_result_bytes", MAX_RESULT_BYTES)
                .setting("log_queries", 0)
                .table("_sluice_message", new Block(List.of("data"), List.of(data)))
                .blocks()) {
            for (Block block = result.next(); block != null; block = result.next()) append(block, message, targets);
        } catch (IllegalArgumentException e) {
            throw new BadMessageException("cannot read it as " + format + ": " + e.getMessage());
        } catch (ClickHouseException e) {
            if (!(e instanceof ServerException error) || !isMessagesFault(error))
                throw new UncheckedIOException(new IOException(e.getMessage(), e));
            throw new BadMessageException("the server cannot parse it as " + format + ": " + e.getMessage());
        }
    }

    private static boolean isMessagesFault(ServerException error) {
        return error.wasSent()
                && error.code() != ACCESS_DENIED
                && !new Ending.Failed(error.code(), requireNonNull(error.getMessage())).mayPass();
    }

    private static void append(Block block, Message message, Targets targets) {
        var copies = new ColumnCopy(targets::spend);
        List<IntPredicate> nulls =
                block.columns().stream().map(ColumnCopy::nulls).toList();
        List<IntConsumer> steps = IntStream.range(0, targets.count())
                .mapToObj(target -> step(copies, block.columns().get(target), targets, target))
                .toList();
        for (int target = 0; target < targets.count(); target++) {
            TypeChange change = targets.change(target);
            if (change != null && IntStream.range(0, block.rows()).anyMatch(nulls.get(target))) change.checkNull();
        }
        for (int row = 0; row < block.rows(); row++) {
            targets.beginRow();
            for (int target = 0; target < steps.size(); target++) {
                if (nulls.get(target).test(row)) continue;
                steps.get(target).accept(row);
                targets.filled(target);
            }
            targets.endRow(message);
        }
    }

    private static IntConsumer step(ColumnCopy copies, Column source, Targets targets, int target) {
        TypeChange change = targets.change(target);
        return change == null ? copies.of(source, targets.column(target)) : change.copy(copies, source);
    }

    @Override
    public String fingerprint() {
        return format + " as " + listed.fingerprint();
    }

    @Override
    public String fingerprint(Table table) {
        return format + " as " + listed.fingerprint(table);
    }
}
