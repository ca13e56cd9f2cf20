package dev.sluice.tables.rollup;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Query;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.Dialect;
import dev.sluice.tables.Replicas;
import dev.sluice.tables.ServerIdentity;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** The server or the cluster that a rollup lives on. */
record Site(ClickHouse db, Changes changes, Catalog catalog) {
    private static final Duration INSERT_PATIENCE = Duration.ofMinutes(2);

    private static final String TABLE = """
            SELECT database, name, engine, engine_full, comment, toString(uuid) AS uuid FROM system.tables
            WHERE database = {database:String} AND name = {table:String}""";

    private static final String IS_FED_BY_OTHERS = """
            SELECT count() > 0 FROM system.tables
            WHERE (engine IN ('Distributed', 'Buffer', 'Alias') AND position(engine_full, {table:String}) > 0)
                OR (engine = 'MaterializedView'
                    AND position(splitByString(' AS ', create_table_query)[1], concat('.', {table:String}, ' ')) > 0)""";

    record Entry(String database, String name, String engine, String engineFull, String comment, String uuid) {}

    Site on(Optional<Cluster> cluster) {
        return new Site(db, changes.onCluster(cluster.orElse(null)), catalog);
    }

    Query read(String sql) {
        return Reads.exact(db, sql)
                .setting("load_balancing", "in_order")
                .setting("distributed_product_mode", "global")
                .setting("prefer_column_name_to_alias", 0);
    }

    Query about(String sql, TableName table) {
        return read(sql).param("database", table.database()).param("table", table.table());
    }

    TableName qualified(TableName name) {
        if (!name.database().isEmpty()) return name;
        return new TableName(read("SELECT currentDatabase()").one(String.class), name.table());
    }

    Optional<Entry> find(TableName table) {
        return about(TABLE, table).list(Entry.class).stream().findFirst();
    }

    /** What stands in a FROM clause for the table's rows, on all shards. */
    String rowsOf(TableName table) {
        return changes.cluster().map(cluster -> cluster.rowsOf(table)).orElseGet(table::sql);
    }

    /** The partitions that have rows. On a cluster the numbers are the extremes over its shards. */
    List<Extent> extents(TableName table) {
        // A mutated part has a data version of its own. A partition's value may come in quotes.
        return about("""
                SELECT partition_id AS id, trim(BOTH '\\'' FROM any(partition)) AS value,
                    min(min_block_number) AS first_block, max(max_block_number) AS last_block,
                    toInt64(maxIf(data_version, data_version != min_block_number)) AS mutation,
                    toInt64(groupBitXor(cityHash64(name))) AS names, toInt64(max(modification_time)) AS modified
                FROM %s WHERE database = {database:String} AND table = {table:String} AND active AND rows > 0
                    AND NOT startsWith(partition_id, 'patch-')
                GROUP BY id ORDER BY id""".formatted(rowsOf(new TableName("system", "parts"))), table)
                .list(Extent.class);
    }

    /** Differs once a part has been added to the partition, on any shard. */
    List<Long> lastBlocks(TableName table, String partition, String column) {
        return about(
                        ("SELECT max(max_block_number) AS block FROM %s WHERE database = {database:String}"
                                        + " AND table = {table:String} AND active AND trim(BOTH '\\'' FROM %s) = {partition:String} %s")
                                .formatted(
                                        rowsOf(new TableName("system", "parts")),
                                        column,
                                        changes.cluster().isPresent() ? "GROUP BY _shard_num ORDER BY _shard_num" : ""),
                        table)
                .param("partition", partition)
                .list(Long.class);
    }

    /** Returns once every insert that may be under way into the table has ended. */
    void awaitInserts(TableName table) {
        if (changes.isDryRun()) {
            changes.run("-- Wait for the inserts that are running");
            return;
        }
        boolean all = !table.table().matches("\\w+")
                || read(IS_FED_BY_OTHERS).param("table", table.table()).one(Boolean.class);
        String processes = changes.cluster()
                .map(cluster -> "clusterAllReplicas(" + Sql.string(cluster.name()) + ", system.processes)")
                .orElse("system.processes");
        // Nothing says which tables an insert reaches. It is passed over only if it cannot be meant for this one.
        Query running = read("""
                SELECT query_id FROM %s
                WHERE query_kind IN ('Insert', 'AsyncInsertFlush') AND NOT startsWith(query_id, {lock:String})
                    AND ({all:Bool} OR position(query, {table:String}) > 0 OR match(query, '[{\\\\\\\\]'))""".formatted(processes))
                .param("lock", Upkeep.LOCK_PREFIX)
                .param("all", all)
                .param("table", table.table());
        long deadline = System.nanoTime() + INSERT_PATIENCE.toNanos();
        List<String> left = running.list(String.class);
        while (!left.isEmpty()) {
            if (System.nanoTime() - deadline > 0) {
                throw new RollupException("the insert with query id %s may be writing to %s, and has not ended in %d s"
                        .formatted(left.getFirst(), table, INSERT_PATIENCE.toSeconds()));
            }
            pause();
            left = running.list(String.class).stream().filter(left::contains).toList();
        }
    }

    /** Makes every replica show what any of them has stored. */
    void catchUp(TableName table) {
        if (changes.cluster().isPresent()
                && find(table).filter(entry -> Replicas.isEngine(entry.engine)).isPresent()) {
            changes.run("SYSTEM SYNC REPLICA " + changes.cluster().get().clause() + " " + table.sql() + " LIGHTWEIGHT");
        }
    }

    /** Stores all rows of the query, whatever the profile says, and takes no place in the deduplication window. */
    void insert(TableName table, String select) {
        Map<String, Object> settings = new HashMap<>(Map.of(
                "async_insert",
                0,
                "insert_deduplicate",
                0,
                "deduplicate_insert",
                "disable",
                "load_balancing",
                "in_order"));
        if (!changes.isDryRun()) settings.putAll(Reads.WHOLE_AND_FRESH);
        changes.run("INSERT INTO " + table.sql() + " " + select, dialect().known(settings));
    }

    Dialect dialect() {
        return catalog.dialect(db, ServerIdentity.of(db).version());
    }

    /** The setting that newer servers ask for before an empty partition may replace one. */
    Map<String, Object> allowingEmptyReplacement() {
        String setting = "allow_replace_partition_from_empty_source";
        boolean known = read("SELECT count() > 0 FROM system.settings WHERE name = {name:String}")
                .param("name", setting)
                .one(Boolean.class);
        return known ? Map.of(setting, 1) : Map.of();
    }

    static void pause() {
        try {
            Thread.sleep(25);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }
}
