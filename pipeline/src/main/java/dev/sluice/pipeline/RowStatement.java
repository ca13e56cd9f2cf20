package dev.sluice.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.client.column.Block;
import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.tables.Marker;
import dev.sluice.tables.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** A statement, and the one block that goes with it. */
record RowStatement(String sql, Block block, Map<String, Object> settings) {
    /**
     * The insert of a batch.
     *
     * @param skipped the table partitions whose rows the server is to drop
     * @param marker the rows' marker, if it is not the token's
     */
    static RowStatement insert(Rows rows, Set<Long> skipped, OptionalLong marker) {
        String into = "INSERT INTO " + rows.table().name().sql();
        var wire = new WireRows(rows);
        if (wire.isPlain() && skipped.isEmpty() && marker.isEmpty()) {
            return new RowStatement(into + " (" + quoted(wire.plain().names()) + ") VALUES", wire.plain(), Map.of());
        }
        String columns = quoted(rows.block().names());
        String sql = into + " (" + columns + (marker.isPresent() ? ", " + Marker.COLUMN : "") + ") " + wire.with()
                + " SELECT " + columns + (marker.isPresent() ? ", toUInt64(" + marker.getAsLong() + ")" : "")
                + " FROM input(" + Sql.string(wire.block().structure()) + ")"
                + (skipped.isEmpty()
                        ? ""
                        : " WHERE NOT has(" + literal(skipped) + ", " + partitionOf(rows.table()) + ")")
                + " FORMAT Native";
        Map<String, Object> settings = new HashMap<>(WireRows.SETTINGS);
        settings.put("max_query_size", sql.getBytes(UTF_8).length + (256 << 10));
        if (marker.isPresent()) settings.put("insert_allow_materialized_columns", 1);
        return new RowStatement(sql, wire.block(), settings);
    }

    /**
     * An expression with one value for each table partition. It serves stored and incoming rows alike, where the server's
     * own ids would not: in a partition key, {@code %} is an older function than in a query.
     */
    static String partitionOf(Table table) {
        if (table.partitionKey().isEmpty()) return "toInt64(0)";
        return "reinterpretAsInt64(sipHash64(formatRow('RowBinary', " + WireRows.forAliases(table.partitionKey(), table)
                + ")))";
    }

    static String quoted(List<String> names) {
        return names.stream().map(Sql::identifier).collect(joining(", "));
    }

    private static String literal(Set<Long> numbers) {
        return numbers.stream().map(String::valueOf).collect(joining(",", "CAST('[", "]', 'Array(Int64)')"));
    }
}
