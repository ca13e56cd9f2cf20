package dev.sluice.tables.tiers;

import dev.sluice.client.Query;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Changes;
import dev.sluice.tables.EngineClause;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableColumn;
import dev.sluice.tables.TableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sets the ages at which a table's parts move, and shows where they are. */
public final class Tiers {
    /** Past this, a DateTime of today overflows, and the part would move at once. */
    private static final Duration OLDEST = Duration.ofDays(50 * 365);

    private static final String VOLUMES =
            "SELECT volume_name FROM system.storage_policies WHERE policy_name = {policy:String}";

    private static final String PARTS = """
            SELECT p.database AS database, p.table AS table, if(v.volume_priority = 1, 'hot', v.volume_name) AS tier,
                v.volume_priority AS place, count() AS parts, sum(p.rows) AS rows, sum(p.bytes_on_disk) AS bytes
            FROM (SELECT database, table, disk_name, rows, bytes_on_disk FROM system.parts WHERE active AND database = {database:String}) AS p
            JOIN (SELECT name, storage_policy FROM system.tables WHERE database = {database:String}) AS t ON t.name = p.table
            JOIN (SELECT policy_name, volume_name, volume_priority, arrayJoin(disks) AS disk FROM system.storage_policies) AS v
                ON v.policy_name = t.storage_policy AND v.disk = p.disk_name
            WHERE {table:String} IN ('', p.table) GROUP BY database, table, tier, place ORDER BY table, place""";

    /**
     * What one tier holds of one table, on one server.
     *
     * @param tier {@code hot} for the policy's first volume, and otherwise the volume's name
     */
    public record Usage(String database, String table, String tier, long parts, long rows, long bytes) {}

    private final Changes changes;

    public Tiers(Changes changes) {
        this.changes = changes;
    }

    /**
     * Puts the table on the policy, and replaces its moves with these. Its other TTL rules stay. The server then moves each
     * part once its youngest row is old enough.
     *
     * @param timeColumn what a row's age is counted from, or null for the one that the partition key reads
     * @throws TableException if the server lacks the policy or a tier, or the table has no such column
     */
    public void set(TableName name, String policy, @Nullable String timeColumn, Map<Tier, Duration> ages) {
        Table table = stored(name);
        String time = time(table, timeColumn);
        List<String> rules = new ArrayList<>();
        Duration earlier = Duration.ZERO;
        for (Map.Entry<Tier, Duration> move : new TreeMap<>(ages).entrySet()) {
            Duration age = move.getValue();
            if (age.toSeconds() <= earlier.toSeconds() || age.compareTo(OLDEST) > 0)
                throw new IllegalArgumentException(
                        "ages must be from 1 second to 50 years, and warm must come before cold");
            earlier = age;
            rules.add("%s + %s TO VOLUME %s"
                    .formatted(time, interval(age), Sql.string(move.getKey().volume())));
        }
        if (rules.isEmpty()) throw new IllegalArgumentException("give an age for warm, for cold, or for both");
        // They go last, because a GROUP BY would take a rule after it for one more key.
        EngineClause.ttl(table.engineClause()).stream()
                .filter(rule -> !isMove(rule))
                .forEach(rules::add);
        if (!changes.isDryRun()) requireVolumes(policy, ages);
        String alter = "ALTER TABLE " + changes.target(table.name());
        changes.run(alter + " MODIFY SETTING storage_policy = " + Sql.string(policy));
        changes.run(alter + " MODIFY TTL " + String.join(", ", rules));
    }

    /** For each table of the current database. On a cluster, each server has its own entries. */
    public List<Usage> usage() {
        return usage(changes.db().query("SELECT currentDatabase()").one(String.class), "");
    }

    /** For one table. */
    public List<Usage> usage(TableName name) {
        TableName stored = stored(name).name();
        return usage(stored.database(), stored.table());
    }

    private List<Usage> usage(String database, String table) {
        Query parts = changes.cluster()
                .map(cluster -> cluster.onEachServer(changes.db(), PARTS))
                .orElseGet(() -> Reads.exact(changes.db(), PARTS));
        return parts.param("database", database).param("table", table).list(Usage.class);
    }

    /** The table itself, or that of its shards. */
    private Table stored(TableName name) {
        Table table = new Catalog().describe(changes.db(), name);
        if (table.isSharded() && changes.cluster().isPresent())
            table = table.shards().getFirst();
        if (!table.engine().endsWith("MergeTree"))
            throw new TableException("%s has no parts, being a %s table%s"
                    .formatted(name, table.engine(), table.isSharded() ? "; add --cluster to reach its shards" : ""));
        return table;
    }

    private static String time(Table table, @Nullable String name) {
        List<TableColumn> candidates = (name == null
                        ? table.inputsOf(table.partitionKey(), column -> false).stream()
                        : table.columns().stream()
                                .filter(column -> column.name().equals(name)))
                .filter(column -> column.isStored() && column.type().startsWith("Date"))
                .toList();
        if (candidates.size() != 1)
            throw new TableException(
                    name == null
                            ? "the partition key of " + table.name()
                                    + " does not show a row's age; name its column with --by"
                            : table.name() + " has no Date or DateTime column " + name
                                    + " that is stored and not Nullable");
        // Older servers take no DateTime64 in a TTL, and a Date has no hours.
        return "toDateTime(" + Sql.identifier(candidates.getFirst().name()) + ")";
    }

    private static String interval(Duration age) {
        return age.equals(Duration.ofDays(age.toDays()))
                ? "INTERVAL " + age.toDays() + " DAY"
                : "INTERVAL " + age.toSeconds() + " SECOND";
    }

    private static boolean isMove(String rule) {
        List<SqlToken> tokens = SqlToken.scan(rule);
        for (int i = 1; i < tokens.size(); i++) {
            SqlToken kind = tokens.get(i);
            if (tokens.get(i - 1).isKeyword("TO") && (kind.isKeyword("VOLUME") || kind.isKeyword("DISK"))) return true;
        }
        return false;
    }

    private void requireVolumes(String policy, Map<Tier, Duration> ages) {
        List<String> volumes =
                Reads.exact(changes.db(), VOLUMES).param("policy", policy).list(String.class);
        for (Tier tier : ages.keySet()) {
            if (!volumes.contains(tier.volume()))
                throw new TableException(
                        "the server has no storage policy %s with a volume %s; sluice tiers policy prints one for its configuration"
                                .formatted(policy, tier.volume()));
        }
    }
}
