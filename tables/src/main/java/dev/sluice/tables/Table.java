package dev.sluice.tables;

import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.TableName;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table as the server described it at one moment. Two descriptions are equal if nothing that inserts depend on changed.
 *
 * @param identity differs for another table of the same name
 * @param engineClause the engine with its arguments, keys and settings
 * @param partitionKey what parts the rows of an insert into shares that are each stored whole: for a Distributed table,
 *     the row's shard together with its partition there
 * @param views the views that read this table directly, or its table on any shard
 */
public record Table(
        TableName name,
        String identity,
        String engine,
        String engineClause,
        String partitionKey,
        String sortingKey,
        List<TableColumn> columns,
        List<View> views,
        ZoneId serverZone,
        Placement placement) {

    static final String WINDOW_SETTING = "non_replicated_deduplication_window";
    // The server keeps the value as it was written. The digits of one such as '1k' are a lower bound, which is safe.
    private static final Pattern WINDOW = Pattern.compile(" SETTINGS .*\\b" + WINDOW_SETTING + " = '?(\\d{1,18})");

    /** A table whose rows are on one server, which is not named. */
    public Table(
            TableName name,
            String identity,
            String engine,
            String engineClause,
            String partitionKey,
            String sortingKey,
            List<TableColumn> columns,
            List<View> views,
            ZoneId serverZone) {
        this(
                name,
                identity,
                engine,
                engineClause,
                partitionKey,
                sortingKey,
                columns,
                views,
                serverZone,
                new Placement("", identity, false, null, ""));
    }

    /** A plain MergeTree in UTC that no server has, for trying messages against its columns. */
    public static Table ofColumns(String name, List<TableColumn> columns) {
        return new Table(
                new TableName("", name), "", "MergeTree", "", "", "", columns, List.of(), ZoneId.of("Etc/UTC"));
    }

    /** Whether every row says which batch wrote it. */
    public boolean hasMarker() {
        return canHaveMarker()
                && columns.stream().anyMatch(Marker::is)
                && shards().stream().allMatch(Table::hasMarker);
    }

    /** Whether the marker would last. The other engines merge rows in ways that add markers up or drop whole batches. */
    public boolean canHaveMarker() {
        if (isSharded()) return shards().stream().allMatch(Table::canHaveMarker);
        return family().equals("MergeTree") || family().equals("ReplacingMergeTree");
    }

    /** How the engine merges rows, whether or not it replicates them. */
    private String family() {
        return engine.replaceFirst("^(Replicated|Shared)", "");
    }

    /** Whether this is a Distributed table whose shards are known. */
    public boolean isSharded() {
        return placement.sharding() != null;
    }

    /** The table on each shard of a Distributed table; empty for any other. */
    public List<Table> shards() {
        Sharding sharding = placement.sharding();
        return sharding == null ? List.of() : sharding.shards();
    }

    /** Whether this is a MergeTree of any kind that lives on one server. */
    public boolean isLocalMergeTree() {
        return engine.endsWith("MergeTree") && !Replicas.isEngine(engine);
    }

    /** Whether the table only passes rows on to its views. */
    public boolean storesNothing() {
        return engine.equals("Null");
    }

    /** How many recent parts the table remembers the tokens of; 0 if it does not deduplicate. */
    public long window() {
        if (!isLocalMergeTree()) return 0;
        Matcher setting = WINDOW.matcher(engineClause);
        return setting.find() ? Long.parseLong(setting.group(1)) : 0;
    }

    /** The column whose highest value wins in a ReplacingMergeTree, if the table names one. */
    public Optional<String> versionColumn() {
        return family().equals("ReplacingMergeTree") ? engineArgument(0) : Optional.empty();
    }

    /** Every view that an insert reaches, directly or through other views. */
    public List<View> allViews() {
        List<View> all = new ArrayList<>();
        for (View view : views) {
            all.add(view);
            if (view.target() != null) all.addAll(view.target().allViews());
        }
        return all;
    }

    /**
     * The columns that an expression reads, and those that they are computed from in turn.
     *
     * @param computed says which columns the server computes; the inputs of the others do not matter
     */
    public Set<TableColumn> inputsOf(String expression, Predicate<TableColumn> computed) {
        Set<TableColumn> inputs = new LinkedHashSet<>();
        Deque<String> open = new ArrayDeque<>(List.of(expression));
        while (!open.isEmpty()) {
            Set<String> names = Expressions.names(open.pop());
            for (TableColumn column : columns) {
                // ARRAY JOIN n reads n.a and n.b.
                boolean read = names.contains(column.name())
                        || names.contains(column.name().split("\\.", 2)[0])
                        || (names.contains(Expressions.ALL) && column.isWritable());
                if (read && inputs.add(column) && computed.test(column)) open.push(column.expression());
            }
        }
        return inputs;
    }

    /** Whether the expression can give another value for the same row, because it reads a default such as {@code now()}. */
    public boolean varies(String expression, Predicate<TableColumn> computed) {
        return inputsOf(expression, computed).stream().anyMatch(column -> column.varies() && computed.test(column));
    }

    /** The column that must be 1 or -1 in a CollapsingMergeTree of either kind. */
    public Optional<String> signColumn() {
        if (isSharded()) return shards().getFirst().signColumn();
        return family().equals("CollapsingMergeTree") || family().equals("VersionedCollapsingMergeTree")
                ? engineArgument(0)
                : Optional.empty();
    }

    /** The column that must be 0 or 1 in a ReplacingMergeTree, if the table names one. */
    public Optional<String> deletedColumn() {
        if (isSharded()) return shards().getFirst().deletedColumn();
        return family().equals("ReplacingMergeTree") ? engineArgument(1) : Optional.empty();
    }

    /** Counts from the first column, which follows the Keeper path and the replica's name if there are any. */
    private Optional<String> engineArgument(int index) {
        return Expressions.arguments(engineClause).stream()
                .map(argument -> SqlToken.scan(argument).getFirst())
                .filter(SqlToken::isName)
                .skip(index)
                .findFirst()
                .map(SqlToken::text);
    }
}
