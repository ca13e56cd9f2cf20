package dev.sluice.pipeline;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ConnectionException;
import dev.sluice.client.Queries;
import dev.sluice.client.Session;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.Replicas;
import dev.sluice.tables.Table;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Sluice's own tables, which live in the URL's database. They are made when first needed, and are replicated if the table
 * that the pipeline writes to, the {@code target}, is. Where a cluster cannot give a sure answer for now, a call throws
 * {@link ConnectionException}.
 */
public final class OwnTables {
    private static final String FIND = """
            SELECT currentDatabase() AS db, any(engine) AS kind FROM system.tables
            WHERE database = currentDatabase() AND name = {name:String}""";

    private static final String HOLDERS =
            "SELECT hostName() AS host FROM system.tables WHERE database = {database:String} AND name = {name:String}";

    /**
     * What a table is made with.
     *
     * @param columns the text between the brackets of CREATE TABLE
     * @param engine {@code MergeTree} or {@code ReplacingMergeTree}, without arguments
     * @param orderBy the sorting key; there is no partition key, so an insert is stored whole or not at all
     */
    public record Definition(String name, String columns, String engine, String orderBy) {}

    /** The URL's database, and the table's engine there, which is empty if it has no such table. */
    private record Found(String db, String kind) {}

    private record Holder(int shard, String host) {}

    private OwnTables() {}

    /** Stores records, whose fields fill the columns of their names. Every later {@link #read} sees them. */
    public static void insert(ClickHouse db, Table target, Definition table, Collection<?> rows) {
        try (Session session = db.session()) {
            join(session, target, table);
            session.insert(table.name, rows);
        }
    }

    /** All rows that were stored before this call, through whichever server. Those of a Replacing table come merged. */
    public static <T> List<T> read(ClickHouse db, Table target, Definition table, Class<T> type) {
        try (Session session = session(db, target, table)) {
            return Reads.exact(session, "SELECT * FROM " + Sql.identifier(table.name))
                    .setting("final", 1)
                    .setting("select_sequential_consistency", 0)
                    .list(type);
        }
    }

    /** A connection on which these tables exist, and show all rows that were stored before this call. Close it. */
    public static Session session(ClickHouse db, Table target, Definition... tables) {
        Session session = db.session();
        try {
            for (Definition table : tables) {
                join(session, target, table);
                catchUp(session, table);
            }
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Without Keeper the table is on one server of a cluster, and a second one would hide its rows. */
    private static void join(Session session, Table target, Definition table) {
        Found found = find(session, table);
        if (!found.kind.isEmpty()) return;
        Optional<Cluster> cluster =
                target.placement().replicated() ? Optional.empty() : Cluster.around(session, target);
        if (cluster.isPresent()) {
            List<Holder> holders = cluster.get()
                    .ask(() -> cluster.get()
                            .onEachServer(session, HOLDERS)
                            .param("database", found.db)
                            .param("name", table.name)
                            .list(Holder.class));
            // Another worker may just have made it here.
            if (!holders.isEmpty() && !exists(session, table)) {
                session.discard();
                throw new ConnectionException(
                        "%s is on %s (shard %d) and is not replicated, so the URL must lead to that server"
                                .formatted(table.name, holders.getFirst().host, holders.getFirst().shard),
                        false,
                        null);
            }
        }
        create(session, () -> target, table);
    }

    static boolean isReplicated(Queries db, Definition table) {
        return Replicas.isEngine(find(db, table).kind);
    }

    static boolean exists(Queries db, Definition table) {
        return !find(db, table).kind.isEmpty();
    }

    /** Asks first, so that a user without the grant to create tables can use one that is there. */
    static void create(Queries db, Supplier<Table> target, Definition table) {
        Found found = find(db, table);
        if (!found.kind.isEmpty()) return;
        var name = new TableName(found.db, table.name);
        String keys = "ORDER BY " + table.orderBy;
        Table described = target.get();
        if (described.placement().replicated()) {
            Replicas.create(db, described, name, table.columns, table.engine, keys);
        } else {
            db.execute("CREATE TABLE IF NOT EXISTS %s (%s) ENGINE = %s %s"
                    .formatted(name.sql(), table.columns, table.engine, keys));
        }
    }

    /** Makes this server's table show what was stored through others. */
    static void catchUp(Queries db, Definition table) {
        Found found = find(db, table);
        if (Replicas.isEngine(found.kind)) Replicas.catchUp(db, new TableName(found.db, table.name));
    }

    static TableName nameOf(Queries db, Definition table) {
        return new TableName(find(db, table).db, table.name);
    }

    private static Found find(Queries db, Definition table) {
        return Reads.exact(db, FIND)
                .setting("empty_result_for_aggregation_by_empty_set", 0)
                .param("name", table.name)
                .one(Found.class);
    }
}
