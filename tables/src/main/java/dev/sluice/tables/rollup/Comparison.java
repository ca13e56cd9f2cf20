package dev.sluice.tables.rollup;

import dev.sluice.client.sql.Sql;
import dev.sluice.tables.Marker;
import dev.sluice.tables.rollup.PartitionCheck.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Compares one partition of a rollup with its source, group by group, in one query. Inserts can make them seem to differ. */
final class Comparison {
    /** Up to this many values, uniq and quantile keep them all. */
    private static final int EXACT_UP_TO = 8192;
    /** How often a batch that was reported as unverified is taken to have reached the rollup, at most. */
    private static final int MAX_FEEDS = 4;

    private record Totals(long source, long counted, long wrong, long surplus) {}

    private final StoredRollup stored;
    private final Aggregation aggregation;
    private final List<Measure> measures;
    private final List<Long> suspects;

    /** @param suspects the markers of the batches that may have been counted too often */
    Comparison(StoredRollup stored, Aggregation aggregation, List<Long> suspects) {
        this.stored = stored;
        this.aggregation = aggregation;
        this.suspects = suspects;
        measures = stored.declaration().measures();
    }

    PartitionCheck of(String partition) {
        var beyondSlack = new StringBuilder();
        for (int i = 0; i < measures.size(); i++) {
            if (!slack(i).isEmpty()) beyondSlack.append(" OR abs(sum(_side * _near%d)) > sum(_slack%1$d)".formatted(i));
        }
        String sql = """
                SELECT sum(_source) AS source, sum(_counted) AS counted, countIf(_wrong) AS wrong,
                    countIf(_counted > _source + %d * _suspects) AS surplus
                FROM (
                    SELECT sumIf(_rows, _side = 1) AS _source, sumIf(_rows, _side = -1) AS _counted, sum(_suspect_rows) AS _suspects,
                        _source != _counted OR min(_exact) != max(_exact)%s AS _wrong
                    FROM (%s UNION ALL %s) GROUP BY %s)""".formatted(MAX_FEEDS, beyondSlack, source(partition), states(partition), aggregation.keys());
        var query = stored.read(sql).setting("empty_result_for_aggregation_by_empty_set", 0);
        if (!suspects.isEmpty()) query.param("suspects", suspects);
        Totals totals = query.one(Totals.class);
        Outcome outcome =
                totals.wrong == 0 ? Outcome.EQUAL : totals.surplus == 0 ? Outcome.DIFFERS : Outcome.HOLDS_MORE;
        return new PartitionCheck(partition, outcome, totals.source, totals.counted, totals.wrong);
    }

    private String source(String partition) {
        String suspect = suspects.isEmpty() ? "0" : Marker.COLUMN + " IN {suspects:Array(UInt64)}";
        String rows = aggregation.rows(
                stored.site().rowsOf(stored.declaration().source()),
                suspect + " AS _suspect",
                Aggregation.inPartition(partition));
        return "SELECT %s, 1 AS _side, count() AS _rows, countIf(_suspect) AS _suspect_rows, %s FROM (%s) GROUP BY %1$s"
                .formatted(aggregation.keys(), values(i -> aggregation.call(i, ""), this::slack), rows);
    }

    private String states(String partition) {
        List<String> keys = new ArrayList<>();
        for (Key key : stored.declaration().keys()) keys.add(Sql.identifier(key.name()) + " AS _key" + keys.size());
        return "SELECT %s, -1 AS _side, countMerge(%s) AS _rows, 0 AS _suspect_rows, %s FROM %s WHERE %s = %s GROUP BY %s"
                .formatted(
                        String.join(", ", keys),
                        StoredRollup.ROWS,
                        values(i -> StoredRollup.merged(measures.get(i)), i -> "0"),
                        stored.states(),
                        StoredRollup.PARTITION,
                        Sql.string(partition),
                        aggregation.keys());
    }

    /** A hash of the values that must be equal, and each other value with how far it may be off. */
    private String values(IntFunction<String> value, IntFunction<String> slack) {
        List<String> exact = new ArrayList<>();
        var near = new StringBuilder();
        for (int i = 0; i < measures.size(); i++) {
            if (slack(i).isEmpty()) {
                exact.add(value.apply(i));
            } else {
                exact.add("isFinite(toFloat64(%s))".formatted(value.apply(i)));
                near.append(", ifNull(toFloat64(%s), 0) AS _near%d, ifNull(toFloat64(%s), 0) AS _slack%2$d"
                        .formatted(value.apply(i), i, slack.apply(i)));
            }
        }
        return "sipHash64(toString(tuple(" + String.join(", ", exact) + "))) AS _exact" + near;
    }

    /** How far the order of the rows can move a measure, over the source's rows; empty if not at all. */
    private String slack(int index) {
        String function = measures.get(index).function();
        String size = "abs(toFloat64(_value" + index + "))";
        return switch (function) {
            case "sum" -> aggregation.readsFloats(index) ? "1e-9 * sum(" + size + ")" : "";
            case "avg" -> "1e-9 * avg(" + size + ")";
            case "uniq" -> "if(count() <= %d, 0, 0.05 * %s)".formatted(EXACT_UP_TO, aggregation.call(index, ""));
            case "quantile" -> "if(count() <= %d, 1e-9 * max(%s), inf)".formatted(EXACT_UP_TO, size);
            default -> "";
        };
    }
}
