package dev.sluice.app.load;

import static java.util.stream.Collectors.joining;

import dev.sluice.app.cli.Terminal;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.mapping.Names;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.FileLoad;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Makes a table for a file, with the columns that the server infers from a {@link Sample}. */
final class InferredTable {
    private static final Map<String, Object> INFERENCE = Map.of(
            // A field that is absent must not turn into a zero.
            "schema_inference_make_columns_nullable", 1,
            // Later times may have fractions, and "007" is not 7.
            "input_format_try_infer_datetimes_only_datetime64", 1,
            "input_format_json_try_infer_numbers_from_strings", 0,
            // Among numbers, true is not 1.
            "input_format_json_read_bools_as_numbers", 0,
            "print_pretty_type_names", 0,
            "log_queries", 0);

    private static final Pattern TIME = Pattern.compile("Nullable\\(Date(Time64\\(9\\))?\\)");

    private record Inferred(String name, String type) {
        boolean hasFloats() {
            return type.contains("(Float64)");
        }
    }

    private InferredTable() {}

    static void createIfMissing(ClickHouse db, TableName table, Path file) throws IOException {
        if (db.query("EXISTS TABLE " + table.sql()).one(Integer.class) == 1) return;
        Sample sample = Sample.of(file);
        List<Inferred> columns = Reads.exact(db, "DESCRIBE format(JSONEachRow, {sample:String})")
                .settings(INFERENCE)
                .param("sample", sample.lines())
                .list(Inferred.class)
                .stream()
                .map(column -> readable(column, sample))
                .toList();
        if (columns.stream().anyMatch(column -> column.name.equals(Marker.COLUMN)))
            throw new RefusedException(
                    file + " has a field " + Marker.COLUMN + ", which is the name of Sluice's own column");
        List<String> floats =
                columns.stream().filter(Inferred::hasFloats).map(Inferred::name).toList();
        if (!floats.isEmpty()) FileLoad.preview(file, message -> requireExact(message, floats));
        String create = columns.stream()
                .map(column -> Sql.identifier(column.name) + " " + column.type)
                .collect(joining(", ", "CREATE TABLE " + table.sql() + " (", ") ENGINE = MergeTree ORDER BY tuple()"));
        db.execute(create);
        System.err.println(
                "created: " + Terminal.oneLine(create) + ", with the marker column and a deduplication window");
        var doctor = new Doctor(db);
        doctor.examine(List.of(table)).forEach(doctor::fix);
        if (!floats.isEmpty())
            System.err.println(Terminal.oneLine(
                    "Float64 keeps 15 digits and its sums are not exact, so money needs a Decimal. It is the type of: "
                            + String.join(", ", floats)));
    }

    /** The server guesses at dates such as 10/12/2026. Sluice does not, so they stay text. */
    private static Inferred readable(Inferred column, Sample sample) {
        if (!TIME.matcher(column.type).find()) return column;
        var rows = new Rows(
                Table.ofColumns("inferred", List.of(new TableColumn(column.name, column.type, "", "", false))));
        Decoding.Decoder decoder = Decoding.json(Map.of(), false).into(rows);
        for (Message message : sample.messages()) {
            try {
                rows.truncate(0);
                decoder.decode(message);
            } catch (BadMessageException e) {
                if (e.getCause() instanceof IllegalArgumentException)
                    return new Inferred(column.name, TIME.matcher(column.type).replaceAll("Nullable(String)"));
            }
        }
        return column;
    }

    /** All of the file is read, since a number beyond the sample would be rounded just the same. */
    private static boolean requireExact(Message message, List<String> floats) {
        Sample.beyondFloats(message).orElse(Map.of()).forEach((name, number) -> {
            if (floats.stream().anyMatch(column -> Names.fold(column).equals(Names.fold(name))))
                throw new RefusedException(
                        "ClickHouse infers Float64 for %s, which would change %s at %s; make the table yourself, with a Decimal or a wide integer"
                                .formatted(name, number, message.position()));
        });
        return true;
    }
}
