package dev.sluice.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.sql.TableName;
import dev.sluice.tables.doctor.Parts;
import dev.sluice.tables.export.Destination;
import dev.sluice.tables.export.Export;
import dev.sluice.tables.tiers.Tiers;
import dev.sluice.tables.updates.VersionedTable;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class DistributedJobsTest {
    @Test
    void updatesTiersAndExportReachEveryShard(@TempDir Path dir) throws IOException {
        try (var shards = new TwoShards(dir)) {
            shards.onBoth("""
                    CREATE TABLE local (id UInt64, n UInt64, born UInt32 MATERIALIZED rand(), v UInt64, gone UInt8)
                    ENGINE = ReplacingMergeTree(v, gone) PARTITION BY id < 50 ORDER BY id""");
            var db = shards.first;
            var name = TableName.parse("t");
            db.execute("CREATE TABLE t AS local ENGINE = Distributed(two, default, local, cityHash64(id))");
            db.execute(
                    "INSERT INTO t (id, v) SELECT number, 1 FROM numbers(100) SETTINGS distributed_foreground_insert = 1");
            assertThat(Parts.nearestToLimit(Changes.on(db), new Catalog().describe(db, name)))
                    .contains(new Parts("default.local on shard 1", 1, 3000));
            String born = "SELECT sum(born) FROM t FINAL WHERE id >= 10";
            long before = db.query(born).one(Long.class);

            var table = VersionedTable.of(db, "t");
            assertThat(table.update("1").compute("n", "n + 2").apply().rows()).isEqualTo(100);
            assertThat(table.delete("id < 10").apply().rows()).isEqualTo(10);
            assertThat(db.query("SELECT sum(n) FROM t FINAL").one(Long.class)).isEqualTo(180);
            assertThat(db.query(born).one(Long.class)).isEqualTo(before);

            var export =
                    new Export(db, name, Destination.folder(dir.resolve("out").toString()));
            assertThat(export.partitions())
                    .map(partition -> export.write(partition, false).rows())
                    .containsExactly(50L, 40L);
            assertThat(new Tiers(Changes.on(db).onCluster(new Cluster("two"))).usage(name))
                    .hasSize(2)
                    .allMatch(usage -> usage.tier().equals("hot") && usage.rows() > 0);
        }
    }
}
