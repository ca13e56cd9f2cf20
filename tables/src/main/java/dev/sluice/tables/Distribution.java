package dev.sluice.tables;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.Queries;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Cluster.Shard;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The arguments of a Distributed table, and whether it puts each row in a place that can be found again.
 *
 * @param key the sharding key, or empty
 */
record Distribution(Cluster cluster, TableName local, String key) {
    static final String ENGINE = "Distributed";

    private static final Pattern SKIPS_SHARDS = Pattern.compile("\\bskip_unavailable_shards = (?!'?(0|false)\\b)");

    /** Empty for a table that is made from a table function, which has no such arguments. */
    static Optional<Distribution> parse(String engineClause) {
        List<String> arguments = Expressions.arguments(engineClause);
        if (arguments.size() < 3) return Optional.empty();
        List<String> names = arguments.stream()
                .map(argument ->
                        SqlToken.scan(argument).stream().map(SqlToken::text).collect(joining()))
                .toList();
        return Optional.of(new Distribution(
                new Cluster(names.get(0)),
                new TableName(names.get(1), names.get(2)),
                arguments.size() > 3 ? arguments.get(3) : ""));
    }

    /** The Distributed table together with its shards, which {@code onShard} describes by their numbers. */
    Table describe(Queries db, Table table, boolean keyVaries, IntFunction<Optional<Table>> onShard) {
        if (local.database().isEmpty()) return obstructed(table, "it names no database for its shards' table");
        return Grants.ifAllowed(() -> cluster.ask(() -> describe(table, cluster.shards(db), keyVaries, onShard)))
                .orElseGet(
                        () -> obstructed(
                                table,
                                "this user cannot see its shards; grant REMOTE, CREATE TEMPORARY TABLE and SELECT on system.clusters"));
    }

    private Table describe(Table table, List<Shard> layout, boolean keyVaries, IntFunction<Optional<Table>> onShard) {
        if (layout.isEmpty()) return obstructed(table, "this server has no cluster " + cluster.name());
        List<Table> shards = new ArrayList<>();
        Optional<String> obstacle = ownObstacle(table, layout, keyVaries);
        for (Shard place : layout) {
            Table shard = onShard.apply(place.number()).orElse(null);
            if (shard == null)
                return obstructed(
                        table, "shard " + place.number() + " has no table " + local + " that this user can see");
            shards.add(shard);
            obstacle = obstacle.or(() -> obstacle(table, place, shard, shards.getFirst())
                    .map(problem -> "on shard " + place.number() + ", " + problem));
        }
        String partitionKey = Stream.of(shardOfRow(layout), shards.getFirst().partitionKey())
                .filter(part -> !part.isEmpty())
                .collect(joining(", ", "tuple(", ")"));
        var placement = new Placement(
                table.placement().server(),
                shards.stream().map(Distribution::storage).collect(joining(" ")),
                shards.stream().allMatch(shard -> shard.placement().replicated()),
                new Sharding(cluster, shards),
                obstacle.orElse(""));
        Map<TableName, View> views = new LinkedHashMap<>();
        Stream.concat(Stream.of(table), shards.stream())
                .flatMap(source -> source.views().stream())
                .forEach(view -> views.putIfAbsent(view.name(), view));
        return with(table, obstacle.isEmpty() ? partitionKey : "", List.copyOf(views.values()), placement);
    }

    /** Tables that were made ON CLUSTER have one UUID on all servers. */
    private static String storage(Table shard) {
        Placement placement = shard.placement();
        return placement.replicated() ? placement.storage() : placement.server() + ":" + placement.storage();
    }

    private Optional<String> ownObstacle(Table table, List<Shard> layout, boolean keyVaries) {
        if (keyVaries || table.varies(key, column -> !column.isWritable()))
            return Optional.of(
                    "its sharding key, " + key + ", can send a retried row to another shard; shard by the row's"
                            + " values, as cityHash64(id) does");
        if (key.isEmpty() && layout.size() > 1) return Optional.of("it has several shards and no sharding key");
        if (SKIPS_SHARDS.matcher(table.engineClause()).find())
            return Optional.of("its setting skip_unavailable_shards hides a shard that is down");
        return Optional.empty();
    }

    private Optional<String> obstacle(Table table, Shard place, Table shard, Table first) {
        if (!shard.placement().obstacle().isEmpty())
            return Optional.of(shard.placement().obstacle());
        if (place.replicas() > 1
                && !(place.replicatesItself() && shard.placement().replicated()))
            return Optional.of("a failed insert can leave the replicas with different rows; use a Replicated table and"
                    + " internal_replication");
        if (shard.placement().replicated() != first.placement().replicated()
                || !shard.partitionKey().equals(first.partitionKey()))
            return Optional.of(local + " has another engine or partition key than on the first shard");
        if (!shard.serverZone().equals(table.serverZone()))
            return Optional.of("the time zone is " + shard.serverZone() + ", and here it is " + table.serverZone());
        // A shard casts other types without a check.
        for (TableColumn column : table.columns()) {
            if (isSent(column)
                    && find(shard, column).filter(Distribution::isSent).isEmpty())
                return Optional.of(local + " has no column " + column.name() + " " + column.type() + " to write to");
        }
        // Both tables must give a row the same keys: this one filters a repair, and the shard's is asked what it holds.
        String keys = key + ", " + shard.partitionKey();
        return Stream.of(table, shard)
                .flatMap(side -> side.inputsOf(keys, column -> !column.isWritable()).stream())
                .filter(column -> !isAlike(column, table) || !isAlike(column, shard))
                .findFirst()
                .map(column -> "the keys read the column " + column.name() + ", which " + local + " and " + table.name()
                        + " do not store alike");
    }

    private static boolean isSent(TableColumn column) {
        return column.isWritable() && !column.kind().equals("EPHEMERAL");
    }

    private static boolean isAlike(TableColumn column, Table in) {
        return find(in, column)
                .filter(twin -> column.isWritable() ? isSent(twin) : twin.equals(column))
                .isPresent();
    }

    private static Optional<TableColumn> find(Table table, TableColumn like) {
        return table.columns().stream()
                .filter(column ->
                        column.name().equals(like.name()) && column.type().equals(like.type()))
                .findFirst();
    }

    /** The server reads the key as an unsigned number of 32 or 64 bits, and deals its remainders out by weight. */
    private String shardOfRow(List<Shard> layout) {
        if (layout.size() == 1) return "0";
        var ends = new StringJoiner(", ", "[0, ", "]");
        long total = 0;
        for (Shard shard : layout) {
            total += shard.weight();
            ends.add(Long.toString(total));
        }
        String unsigned = "if(position(toTypeName(%1$s), '64') > 0, toUInt64(%1$s), toUInt32(%1$s))".formatted(key);
        return "roundDown(modulo(" + unsigned + ", " + total + "), " + ends + ")";
    }

    private static Table obstructed(Table table, String obstacle) {
        return with(
                table,
                "",
                table.views(),
                new Placement(table.placement().server(), table.identity(), false, null, obstacle));
    }

    private static Table with(Table table, String partitionKey, List<View> views, Placement placement) {
        return new Table(
                table.name(),
                table.identity(),
                table.engine(),
                table.engineClause(),
                partitionKey,
                table.sortingKey(),
                table.columns(),
                views,
                table.serverZone(),
                placement);
    }
}
