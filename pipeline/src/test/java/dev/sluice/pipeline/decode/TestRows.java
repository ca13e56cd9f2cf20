package dev.sluice.pipeline.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.source.Message;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A decoder and its rows, with no server. */
public final class TestRows {
    public final Rows rows;
    public final Decoding.Decoder decoder;

    /** {@code columns} is as in {@code a Int8; b String DEFAULT}. The server's zone is Tokyo's. */
    public TestRows(String columns, Decoding decoding) {
        List<TableColumn> definitions =
                Stream.of(columns.split("; ", -1)).map(TestRows::column).toList();
        rows = new Rows(new Table(
                new TableName("db", "t"),
                "",
                "MergeTree",
                "",
                "",
                "",
                definitions,
                List.of(),
                ZoneId.of("Asia/Tokyo")));
        decoder = decoding.into(rows);
    }

    public TestRows(String columns) {
        this(columns, Decoding.json(Map.of(), false));
    }

    private static TableColumn column(String definition) {
        String[] parts = definition.replace(" DEFAULT", "").split(" ", 2);
        boolean computed = definition.endsWith(" DEFAULT");
        return new TableColumn(parts[0], parts[1], computed ? "DEFAULT" : "", computed ? "f()" : "", false);
    }

    /** The rows that the message adds, or else {@code refused: } and the reason. */
    public String add(String message) {
        return add(message.getBytes(UTF_8));
    }

    public String add(byte[] message) {
        return add(Message.of("test", 0, message));
    }

    public String add(Message message) {
        int before = rows.size();
        try {
            decoder.decode(message);
        } catch (BadMessageException e) {
            rows.truncate(before);
            return "refused: " + e.getMessage();
        }
        return IntStream.range(before, rows.size()).mapToObj(this::row).collect(joining(" / "));
    }

    /** Adds a message with the one field {@code v}. */
    String addValue(String json) {
        return add("{\"v\":" + json + "}");
    }

    String row(int row) {
        return rows.table().columns().stream()
                .map(column -> rows.defaulted(column).get(row)
                        ? "DEFAULT"
                        : String.valueOf(rows.block().column(column.name()).get(row)))
                .collect(joining("; "));
    }
}
