package dev.sluice.kafka;

import dev.sluice.tables.Catalog;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClickHouseException;
import java.io.IOException;
import java.util.List;
import dev.sluice.client.proof.Reads;
import java.util.Set;
import dev.sluice.tables.Table;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.UnknownTableException;

/**
 * The table that records which group has loaded which partition into which table. Kafka itself cannot tell a first start, or
 * a topic that was made again, from offsets that are lost.
 */
final class Ledger {
    static final String TABLE = "sluice_kafka_partitions";

    record Entry(String group, String topic, String topicId, int partition) {}

    private record Row(String table, String group, String topic, String topicId, int partition) {}

    private final ClickHouse db;
    private final TableName target;

    Ledger(ClickHouse db, TableName target) {
        this.db = db;
        this.target = target;
    }

    /** The entries for this pipeline's table. */
    Set<Entry> read() throws IOException {
        try {
            Table table = new Catalog().describe(db, target);
            db.execute("CREATE TABLE IF NOT EXISTS " + TABLE + " (`table` String, `group` String, topic String, topic_id String, `partition` Int32) ENGINE = MergeTree ORDER BY (`table`, topic)");
            return Set.copyOf(Reads.exact(db, "SELECT `group`, topic, topic_id, `partition` FROM " + TABLE + " WHERE `table` = {table:String}")
                    .param("table", table.name().toString())
                    .list(Entry.class));
        } catch (ClickHouseException | UnknownTableException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    void add(List<Entry> entries) throws IOException {
        try {
            String table = new Catalog().describe(db, target).name().toString();
            db.insert(TABLE, entries.stream().map(entry -> new Row(table, entry.group, entry.topic, entry.topicId, entry.partition)).toList());
        } catch (ClickHouseException | UnknownTableException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
