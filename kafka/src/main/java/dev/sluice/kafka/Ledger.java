package dev.sluice.kafka;

import static java.util.stream.Collectors.toSet;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClickHouseException;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.OwnTables;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Table;
import dev.sluice.tables.UnknownTableException;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * The table that records which group has loaded which partition into which table. Kafka itself cannot tell a first start, or
 * a topic that was made again, from offsets that are lost.
 */
final class Ledger {
    private static final OwnTables.Definition TABLE = new OwnTables.Definition(
            "sluice_kafka_partitions",
            "`table` String, `group` String, topic String, topic_id String, `partition` Int32",
            "ReplacingMergeTree",
            "(`table`, `group`, topic, topic_id, `partition`)");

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
            return OwnTables.read(db, table, TABLE, Row.class).stream()
                    .filter(row -> row.table.equals(table.name().toString()))
                    .map(row -> new Entry(row.group, row.topic, row.topicId, row.partition))
                    .collect(toSet());
        } catch (ClickHouseException | UnknownTableException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    void add(List<Entry> entries) throws IOException {
        try {
            Table table = new Catalog().describe(db, target);
            String name = table.name().toString();
            OwnTables.insert(
                    db,
                    table,
                    TABLE,
                    entries.stream()
                            .map(entry -> new Row(name, entry.group, entry.topic, entry.topicId, entry.partition))
                            .toList());
        } catch (ClickHouseException | UnknownTableException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
