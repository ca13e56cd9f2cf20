package dev.sluice.tables.sync;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sluice.client.Query;
import dev.sluice.client.sql.Sql;
import dev.sluice.tables.rollup.Measure;
import dev.sluice.tables.rollup.StoredRollup;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Reads a rollup as the lines that COPY takes. ClickHouse writes the text, so no value passes through a Java type. */
final class RollupRows {
    // A part is named for its partition, its first block and its last. It takes no reading to leave a part out by name.
    private static final String LAST_BLOCK = "toInt64(splitByChar('_', _part)[3])";

    private record Typed(String name, String type) {}

    private record PartitionSpan(String id, long low, long high) {}

    private final StoredRollup rollup;
    private final List<CopiedColumn> columns = new ArrayList<>();
    private final int keyCount;
    /** The first key that is a Date or a DateTime. It bounds the rows that a replaced partition can have left behind. */
    private final @Nullable CopiedColumn time;

    RollupRows(StoredRollup rollup) {
        this.rollup = rollup;
        keyCount = rollup.declaration().keys().size();
        List<Measure> measures = rollup.declaration().measures();
        CopiedColumn firstTime = null;
        for (Typed column : rollup.read("DESCRIBE (" + rollup.select("") + ")").list(Typed.class)) {
            boolean isKey = columns.size() < keyCount;
            boolean counts = !isKey && measures.get(columns.size() - keyCount).counts();
            columns.add(CopiedColumn.of(column.name, counts ? "Int64" : column.type));
            if (firstTime == null && isKey && column.type.matches("Date|Date32|DateTime(\\(.*)?"))
                firstTime = columns.getLast();
        }
        time = firstTime;
    }

    List<CopiedColumn> columns() {
        return columns;
    }

    List<CopiedColumn> keys() {
        return columns.subList(0, keyCount);
    }

    List<CopiedColumn> measures() {
        return columns.subList(keyCount, columns.size());
    }

    Query all() {
        return lines("");
    }

    /** The groups that have a row in a new part, and all groups in the spans of the replaced partitions. */
    Query of(Progress.News news) {
        if (news.replaced().containsValue(Span.ALL)) return all();
        List<String> conditions = new ArrayList<>();
        if (!news.added().isEmpty()) {
            conditions.add("(%s) IN (SELECT %1$s FROM %s WHERE _partition_id IN (%s) AND %s)"
                    .formatted(rollup.keys(), rollup.states(), ids(news.added()), beyond(news.added())));
        }
        if (!news.replaced().isEmpty()) {
            conditions.add(within(
                    news.replaced().values(),
                    Sql.identifier(requireNonNull(time).name()),
                    number -> isDate()
                            ? "addDays(toDate32('1970-01-01'), " + number + ")"
                            : "toDateTime(toUInt32(" + number + "))"));
        }
        return lines(String.join(" OR ", conditions));
    }

    /** PostgreSQL's condition for the rows in these spans; empty if there are none. */
    String inPostgres(Collection<Span> spans) {
        if (spans.isEmpty()) return "";
        if (spans.contains(Span.ALL)) return "true";
        return within(
                spans,
                Transaction.identifier(requireNonNull(time).name()),
                number -> (isDate() ? "DATE '1970-01-01' + (" : "to_timestamp(") + number + ")");
    }

    /** The span of the parts after the covered blocks, for each partition that has any. */
    Map<String, Span> spans(Map<String, Long> covered) {
        if (time == null) return Map.of();
        return rollup
                .read(
                        "SELECT _partition_id AS _id, toInt64(min(%s)) AS _low, toInt64(max(%1$s)) AS _high FROM %s WHERE %s GROUP BY _id"
                                .formatted(Sql.identifier(time.name()), rollup.states(), beyond(covered)))
                .list(PartitionSpan.class)
                .stream()
                .collect(toMap(PartitionSpan::id, found -> new Span(found.low, found.high)));
    }

    private Query lines(String condition) {
        String line = columns.stream().map(CopiedColumn::text).collect(joining(", '\\t', "));
        return rollup.read("SELECT CAST(concat(%s, '\\n'), 'String') AS _line FROM (%s)"
                        .formatted(line, rollup.select(condition)))
                .setting("optimize_aggregation_in_order", 1)
                .setting("date_time_output_format", "simple")
                .setting("bool_true_representation", "true")
                .setting("bool_false_representation", "false");
    }

    private boolean isDate() {
        return requireNonNull(time).type().equals("date");
    }

    private static String within(Collection<Span> spans, String column, LongFunction<String> value) {
        return spans.stream()
                .map(span -> column + " BETWEEN " + value.apply(span.low()) + " AND " + value.apply(span.high()))
                .distinct()
                .collect(joining(" OR "));
    }

    private static String ids(Map<String, Long> blocks) {
        return blocks.keySet().stream().map(Sql::string).collect(joining(", "));
    }

    /** True of all parts of a partition that is not in the map. */
    private static String beyond(Map<String, Long> blocks) {
        if (blocks.isEmpty()) return "1";
        return "%s > transform(_partition_id, [%s], CAST(%s, 'Array(Int64)'), toInt64(-1))"
                .formatted(LAST_BLOCK, ids(blocks), blocks.values());
    }
}
