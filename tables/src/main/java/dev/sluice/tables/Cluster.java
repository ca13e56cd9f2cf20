package dev.sluice.tables;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.ConnectionException;
import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.ServerException;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A cluster of the server's configuration. The connected server passes questions on to the others.
 *
 * @param name as it was written, perhaps with macros
 */
public record Cluster(String name) {
    private static final Pattern MACRO = Pattern.compile("\\{([^}]*)}");
    /** A connection between servers broke, timed out or could not be made. */
    private static final Set<Integer> UNREACHABLE = Set.of(32, 198, 209, 210, 279, 519);

    private static final String SHARDS = """
            SELECT shard_num AS number, any(shard_weight) AS weight, count() AS replicas, min(internal_replication) > 0 AS replicates_itself
            FROM system.clusters WHERE cluster = {cluster:String} GROUP BY shard_num ORDER BY shard_num""";

    private static final String WITH_MOST_REPLICAS = """
            SELECT cluster FROM system.clusters GROUP BY cluster HAVING max(is_local)
            ORDER BY countEqual(groupArray(shard_num), anyIf(shard_num, is_local)) DESC, count(), cluster LIMIT 1""";

    // What a server runs for a query of another has that query's id as its initial one.
    private static final String ACTIVITY = "SELECT any(" + ServerIdentity.ID
            + ") AS server, countIf(has({ids:Array(String)}, initial_query_id)) > 0 AS running FROM system.processes";

    private static final String SETTINGS =
            "SELECT name, value FROM system.settings WHERE has({names:Array(String)}, name)";

    record Shard(int number, long weight, long replicas, boolean replicatesItself) {}

    /** Whether the server with this {@link ServerIdentity#id} is working for one of the queries asked about. */
    public record Activity(String server, boolean running) {}

    private record Setting(String name, String value) {}

    private record ShardSetting(int shard, String name, String value) {}

    /** The cluster of a Distributed table; for a replicated one, that in which this server has the most fellow replicas. */
    public static Optional<Cluster> around(Queries db, Table table) {
        Sharding sharding = table.placement().sharding();
        if (sharding != null) return Optional.of(sharding.cluster());
        if (!table.placement().replicated()) return Optional.empty();
        return Grants.ifAllowed(() -> Reads.exact(db, WITH_MOST_REPLICAS).list(String.class))
                .flatMap(names -> names.stream().findFirst())
                .map(Cluster::new);
    }

    /**
     * Whether any server works for this query.
     *
     * @throws ConnectionException unless all of them answer
     */
    public boolean isRunning(Queries db, String queryId) {
        return ask(() -> onEachServer(db, ACTIVITY)
                        .param("ids", List.of(queryId))
                        .list(Activity.class))
                .stream()
                .anyMatch(Activity::running);
    }

    /** What each of the servers that answer is doing for these queries. */
    public List<Activity> activity(Queries db, List<String> queryIds) {
        return ask(
                () -> onServersThatAnswer(db, ACTIVITY).param("ids", queryIds).list(Activity.class));
    }

    /**
     * Names one of these settings that a shard would not take over. A server passes on only what differs from its own
     * profile, and a shard bends that to its constraints without a word.
     */
    public Optional<String> overriddenSetting(Queries db, Map<String, Object> settings) {
        List<Setting> wanted = Reads.exact(db, SETTINGS)
                .settings(settings)
                .param("names", settings.keySet())
                .list(Setting.class);
        return ask(() -> onServersThatAnswer(db, SETTINGS)
                        .settings(settings)
                        .param("names", settings.keySet())
                        .list(ShardSetting.class))
                .stream()
                .flatMap(found -> wanted.stream()
                        .filter(setting -> setting.name.equals(found.name) && !setting.value.equals(found.value))
                        .map(setting ->
                                "shard %d would insert with %s = %s, and Sluice needs %s; give the servers the same profile"
                                        .formatted(found.shard, found.name, found.value, setting.value)))
                .findFirst();
    }

    /** What stands in a FROM clause for the rows of this table on all shards. */
    public String rowsOf(TableName local) {
        return "cluster(%s, %s, %s)"
                .formatted(Sql.string(name), Sql.string(local.database()), Sql.string(local.table()));
    }

    /**
     * Runs a SELECT on every server. Its rows gain the column {@code shard}. It must have no scalar subquery, which the
     * connected server may answer for all.
     */
    public Query onEachServer(Queries db, String select) {
        return spread(db, "clusterAllReplicas", select);
    }

    Query onServersThatAnswer(Queries db, String select) {
        return onEachServer(db, select).setting("skip_unavailable_shards", 1);
    }

    /** Asks the same replicas each time while they are up, so that descriptions can be compared. */
    Query onEachShard(Queries db, String select) {
        return spread(db, "cluster", select).setting("load_balancing", "in_order");
    }

    private Query spread(Queries db, String function, String select) {
        return Reads.exact(
                db,
                "SELECT _shard_num AS shard, * FROM %s(%s, view(%s))".formatted(function, Sql.string(name), select));
    }

    /** Makes a server that is down a failure to connect, which callers wait out. */
    public <T> T ask(Supplier<T> question) {
        try {
            return question.get();
        } catch (ServerException e) {
            if (!UNREACHABLE.contains(e.code())) throw e;
            throw new ConnectionException(
                    "a server of the cluster " + name + " does not answer: " + e.getMessage(), false, e);
        }
    }

    /** The shards in their order; empty if the server has no such cluster. */
    List<Shard> shards(Queries db) {
        String expanded = MACRO.matcher(name)
                .replaceAll(macro -> Matcher.quoteReplacement(Reads.exact(db, "SELECT getMacro({macro:String})")
                        .param("macro", requireNonNull(macro.group(1)))
                        .one(String.class)));
        return Reads.exact(db, SHARDS).param("cluster", expanded).list(Shard.class);
    }

    /** {@code ON CLUSTER} and the name. */
    public String clause() {
        return "ON CLUSTER " + Sql.string(name);
    }
}
