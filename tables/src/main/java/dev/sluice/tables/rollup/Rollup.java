package dev.sluice.tables.rollup;

import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.RollupNote;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The declaration of a rollup.
 *
 * {@snippet :
 * Rollup daily = Rollup.of("daily_turnover", "bets_raw")
 *         .key("day", "toDate(created_at)")
 *         .key("player_id")
 *         .measure("bets", "count()")
 *         .measure("turnover", "sum(amount)");
 * }
 *
 * @param name that of the view which readers query
 * @param keys in the order in which the rollup is sorted
 */
public record Rollup(TableName name, TableName source, List<Key> keys, List<Measure> measures) {
    private static final int MAX_COLUMNS = 100;

    /** @throws IllegalArgumentException if two columns have one name, or there are over 100 */
    public Rollup {
        keys = List.copyOf(keys);
        measures = List.copyOf(measures);
        Set<String> names = new HashSet<>();
        Stream.concat(keys.stream().map(Key::name), measures.stream().map(Measure::name))
                .forEach(column -> {
                    if (!names.add(column)) throw new IllegalArgumentException("two columns are named " + column);
                });
        if (names.size() > MAX_COLUMNS)
            throw new IllegalArgumentException("a rollup may have " + MAX_COLUMNS + " columns");
    }

    /** A declaration that still needs a key and a measure. */
    public static Rollup of(String name, String source) {
        return new Rollup(TableName.parse(name), TableName.parse(source), List.of(), List.of());
    }

    /** Also groups by a column of the source. */
    public Rollup key(String column) {
        return key(column, column.matches("[A-Za-z]\\w*") ? column : Sql.identifier(column));
    }

    /** Also groups by an expression. */
    public Rollup key(String column, String expression) {
        var key = new Key(column, expression);
        return new Rollup(
                name, source, Stream.concat(keys.stream(), Stream.of(key)).toList(), measures);
    }

    /** Also computes a {@link Measure}. */
    public Rollup measure(String column, String call) {
        var measure = new Measure(column, call);
        return new Rollup(
                name,
                source,
                keys,
                Stream.concat(measures.stream(), Stream.of(measure)).toList());
    }

    /** The AggregatingMergeTree table. */
    public TableName states() {
        return sibling("_states");
    }

    /** The materialized view that fills it. */
    public TableName feed() {
        return sibling("_feed");
    }

    TableName sibling(String suffix) {
        return new TableName(name.database(), name.table() + suffix);
    }

    RollupNote toNote() {
        return RollupNote.EMPTY
                .with("source", source.toString())
                .with(
                        "key",
                        keys.stream()
                                .map(key -> key.name() + "=" + key.expression())
                                .toList())
                .with("measure", measures.stream().map(Measure::toString).toList());
    }

    static Rollup from(TableName name, RollupNote note) {
        return new Rollup(
                name,
                TableName.parse(note.one("source").orElse("")),
                columns(note.all("key"), Key::new),
                columns(note.all("measure"), Measure::new));
    }

    private static <T> List<T> columns(List<String> lines, BiFunction<String, String, T> column) {
        return lines.stream()
                .map(line -> line.split("=", 2))
                .map(halves -> column.apply(halves[0], halves[1]))
                .toList();
    }
}
