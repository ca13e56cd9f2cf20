package dev.sluice.tables;

import dev.sluice.client.ConnectionException;
import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.ServerException;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import java.util.List;
import java.util.Optional;

/** Replicated and Shared tables: making one, and making a replica show all that any of them has stored. */
public final class Replicas {
    private static final int TIMEOUT_EXCEEDED = 159;
    private static final int SYNC_SECONDS = 10;

    // A part whose commit had an unknown outcome is visible until its check, which may remove it.
    private static final String STATE = """
            SELECT %s AS server, zookeeper_path AS path, replica_name AS name, total_replicas AS total,
                NOT is_readonly AND NOT is_session_expired AND parts_to_check = 0 AS settled
            FROM system.replicas WHERE database = {database:String} AND table = {table:String}""".formatted(ServerIdentity.ID);

    /**
     * One replica of a table.
     *
     * @param server its server's {@link ServerIdentity#id}
     * @param path the same for all replicas of the same rows
     * @param total how many replicas Keeper knows of, up or down
     * @param settled whether it is in touch with Keeper, and has no part in doubt
     */
    public record Replica(String server, String path, String name, long total, boolean settled) {}

    private Replicas() {}

    /** Whether this engine replicates through Keeper. */
    public static boolean isEngine(String engine) {
        return engine.endsWith("MergeTree") && (engine.startsWith("Replicated") || engine.startsWith("Shared"));
    }

    /** The table's replicas on those servers of the cluster that answer. */
    public static List<Replica> of(Queries db, TableName table, Cluster cluster) {
        return cluster.ask(() -> states(cluster.onServersThatAnswer(db, STATE), table));
    }

    /**
     * Returns once a read of the table through {@code db}, which must stay on one server, sees all rows that were stored
     * before the call, and none that may yet be withdrawn.
     *
     * @throws ConnectionException if that cannot be had for now
     */
    public static void catchUp(Queries db, Table table) {
        if (!table.placement().replicated()) return;
        Sharding sharding = table.placement().sharding();
        if (sharding == null && !hasQuorum(db)) {
            catchUp(db, table.name());
            return;
        }
        // Any replica of a shard may be read, and a part short of its quorum is dropped if its writer goes down.
        Cluster cluster = Cluster.around(db, table)
                .orElseThrow(() -> notYet(
                        table.name(),
                        "with insert_quorum all replicas must be asked, and this server is in no cluster"));
        TableName local = sharding == null ? table.name() : sharding.local();
        sync(db, cluster.clause() + " ", local, cluster.ask(() -> states(cluster.onEachServer(db, STATE), local)));
    }

    /** As {@link #catchUp(Queries, Table)}, for this server's replica of a table that is known to be replicated. */
    public static void catchUp(Queries db, TableName table) {
        sync(db, "", table, states(Reads.exact(db, STATE), table));
    }

    private static boolean hasQuorum(Queries db) {
        return Reads.exact(db, "SELECT value NOT IN ('0', '1') FROM system.settings WHERE name = 'insert_quorum'")
                .one(Boolean.class);
    }

    private static void sync(Queries db, String where, TableName table, List<Replica> replicas) {
        for (Replica replica : replicas) {
            if (!replica.settled)
                throw notYet(table, "its replica " + replica.name + " is read-only or is checking parts");
        }
        try {
            db.query("SYSTEM SYNC REPLICA " + where + table.sql() + " LIGHTWEIGHT")
                    .setting("receive_timeout", SYNC_SECONDS)
                    .setting("distributed_ddl_task_timeout", 2 * SYNC_SECONDS)
                    .setting("distributed_ddl_output_mode", "throw")
                    .execute();
        } catch (ServerException e) {
            if (e.code() != TIMEOUT_EXCEEDED) throw e;
            throw new ConnectionException(
                    table + " has parts that a replica has not fetched; is the one that wrote them down? "
                            + e.getMessage(),
                    false,
                    e);
        }
    }

    private static List<Replica> states(Query query, TableName table) {
        return SystemTables.about(query, table).list(Replica.class);
    }

    private static ConnectionException notYet(TableName table, String reason) {
        return new ConnectionException("cannot tell yet what " + table + " holds: " + reason, false, null);
    }

    /**
     * Makes a table that has the same rows on all servers around {@code target}, on whichever shard they are.
     *
     * @param engine the kind of MergeTree, without arguments
     * @param keys what follows the engine
     */
    public static void create(Queries db, Table target, TableName name, String columns, String engine, String keys) {
        String create = "CREATE TABLE IF NOT EXISTS " + name.sql();
        String definition = " (" + columns + ") ENGINE = Replicated" + engine;
        String database = Reads.exact(db, "SELECT engine FROM system.databases WHERE name = {name:String}")
                .param("name", name.database())
                .one(String.class);
        if (database.equals("Replicated") || database.equals("Shared")) {
            // Such a database chooses the path, and passes the statement on.
            db.execute(create + definition + " " + keys);
            return;
        }
        // With no shard in the path and no name that needs configuring, any server can join, however late.
        definition += "(%s, '{server_uuid}') %s"
                .formatted(Sql.string("/clickhouse/sluice/" + name.database() + "/" + name.table()), keys);
        Optional<Cluster> cluster = Cluster.around(db, target);
        if (cluster.isPresent()) {
            // The others join now, so that the rows outlive this server. Nobody waits for one that is down.
            db.query(create + " " + cluster.get().clause() + definition)
                    .setting("distributed_ddl_task_timeout", 0)
                    .execute();
        }
        db.execute(create + definition);
    }
}
