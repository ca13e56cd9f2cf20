package dev.sluice.tables;

import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.client.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the system tables say at one moment, on this server or on each shard of a cluster. Each query serves all shards. */
public final class SystemTables {
    /** The number that stands for the connected server. Shards count from 1. */
    public static final int HERE = 0;

    // A database without UUIDs tells its tables apart by their folders.
    private static final String TABLE = """
            database, engine, engine_full, partition_key, sorting_key, as_select, comment,
                if(engine = 'MaterializedView', create_table_query, '') AS view_definition,
                if(notEmpty(uuid), concat('.inner_id.', toString(uuid)), concat('.inner.', name)) AS inner_table,
                dependencies_database, dependencies_table, timezone() AS zone, version() AS version, %s AS server,
                if(notEmpty(uuid), toString(uuid), arrayStringConcat(arraySlice(splitByChar('/', data_paths[1]), -3), '/')) AS identity,
                toUnixTimestamp(metadata_modification_time) AS modified
            FROM system.tables
            WHERE database = if({database:String} = '', currentDatabase(), {database:String}) AND name = {table:String}""".formatted(ServerIdentity.ID);

    private static final String COLUMNS = """
            name, type, default_kind, default_expression, position FROM system.columns
            WHERE database = {database:String} AND table = {table:String}""";

    private static final String KEEPER_PATH =
            "zookeeper_path FROM system.replicas WHERE database = {database:String} AND table = {table:String}";

    /** Where the name after {@code CREATE MATERIALIZED VIEW db.name} can begin. */
    private static final int AFTER_VIEW_NAME = 6;

    /** A row, and the shard that it is from. */
    public interface OfShard {
        int shard();
    }

    record Entry(
            int shard,
            String database,
            String engine,
            String engineFull,
            String partitionKey,
            String sortingKey,
            String asSelect,
            String comment,
            String viewDefinition,
            String innerTable,
            List<String> dependenciesDatabase,
            List<String> dependenciesTable,
            String zone,
            String version,
            String server,
            String identity,
            long modified)
            implements OfShard {

        /** The table that a materialized view writes to. Only the newest releases have a column for it. */
        Optional<TableName> target() {
            if (viewDefinition.isEmpty()) return Optional.empty();
            List<SqlToken> tokens = SqlToken.scan(viewDefinition);
            for (int i = AFTER_VIEW_NAME;
                    i + 3 < tokens.size() && !tokens.get(i).isSymbol('(');
                    i++) {
                if (tokens.get(i).isKeyword("TO") && tokens.get(i + 2).isSymbol('.'))
                    return Optional.of(new TableName(
                            tokens.get(i + 1).text(), tokens.get(i + 3).text()));
            }
            return Optional.of(new TableName(database, innerTable));
        }
    }

    record ColumnEntry(int shard, String name, String type, String defaultKind, String defaultExpression, long position)
            implements OfShard {}

    private record Replica(int shard, String zookeeperPath) implements OfShard {}

    private record Question(String select, TableName table) {}

    private final Queries db;
    private final @Nullable Cluster cluster;
    private final Map<Question, List<? extends OfShard>> answers = new HashMap<>();

    public SystemTables(Queries db, @Nullable Cluster cluster) {
        this.db = db;
        this.cluster = cluster;
    }

    Optional<Entry> entry(int shard, TableName table) {
        return rows(TABLE, Entry.class, shard, table).stream().findFirst();
    }

    List<ColumnEntry> columns(int shard, TableName table) {
        return rows(COLUMNS, ColumnEntry.class, shard, table);
    }

    /** Where Keeper has a replicated table; empty if this user may not know. */
    Optional<String> keeperPath(int shard, TableName table) {
        return Grants.ifAllowed(() -> rows(KEEPER_PATH, Replica.class, shard, table))
                .flatMap(replicas -> replicas.stream().findFirst())
                .map(Replica::zookeeperPath);
    }

    /** One shard's answer to what follows a SELECT, which has the parameters {@code database} and {@code table}. */
    public <T extends OfShard> List<T> rows(String select, Class<T> type, int shard, TableName table) {
        List<? extends OfShard> rows = answers.computeIfAbsent(new Question(select, table), unasked -> {
            Query query = cluster == null
                    ? Reads.exact(db, "SELECT " + HERE + " AS shard, " + select)
                    : cluster.onEachShard(db, "SELECT " + select);
            return about(query, table).list(type);
        });
        return rows.stream().filter(row -> row.shard() == shard).map(type::cast).toList();
    }

    static Query about(Query query, TableName table) {
        return query.param("database", table.database()).param("table", table.table());
    }
}
