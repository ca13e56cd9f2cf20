package dev.sluice.tables.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.sql.TableName;
import dev.sluice.tables.ServerFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTest extends ServerFixture {
    @TempDir
    Path dir;

    private Export export(String table) {
        return new Export(db, new TableName("", table), Destination.folder(dir.toString()));
    }

    @Test
    void eachPartitionGetsAFileWithItsExactValues() {
        run("""
                CREATE TABLE `../a b` (id UInt64, amount Decimal(38, 10), at DateTime64(9), kind Enum8('a' = 1, 'b' = 2), who UUID,
                    note LowCardinality(Nullable(String)), tags Map(String, Array(Float32)), twice UInt64 MATERIALIZED id * 2)
                ENGINE = MergeTree PARTITION BY id % 2 ORDER BY id""", "INSERT INTO `../a b` SELECT * FROM generateRandom(7) LIMIT 200");
        Export export = export("../a b");
        assertThat(export.partitions()).containsExactly("0", "1");
        assertThat(export.write("0", false).rows() + export.write("1", false).rows())
                .isEqualTo(200);

        assertThat(dir.resolve("~2e~2e~2fa~20b-1.parquet")).isNotEmptyFile();
        String sums =
                "SELECT toString((groupBitXor(id), groupBitXor(twice), max(amount), toUnixTimestamp64Nano(max(at)))) FROM ";
        assertThat(db.query(sums + "file({files:String})")
                        .param("files", dir + "/*.parquet")
                        .one(String.class))
                .isEqualTo(db.query(sums + "`../a b`").one(String.class));
    }

    @Test
    void aFileIsReplacedOnlyOnRequestAndHoldsTheLatestVersions() throws IOException {
        run(
                "CREATE TABLE t (id UInt64, v UInt64) ENGINE = ReplacingMergeTree(v) ORDER BY id",
                "SYSTEM STOP MERGES t",
                "INSERT INTO t VALUES (1, 1), (2, 1)");
        Export export = export("t");
        assertThat(export.write("all", false).written()).isTrue();
        assertThat(export.write("all", false).written()).isFalse();

        run("INSERT INTO t VALUES (1, 2)");
        assertThatThrownBy(() -> export.write("all", false)).hasMessageContaining("other values than partition all");
        assertThat(export.write("all", true).rows()).isEqualTo(2);

        Path file = Files.writeString(dir.resolve("t-all.parquet"), "cut short");
        assertThatThrownBy(() -> export.write("all", false)).hasMessageContainingAll("t-all.parquet", "--overwrite");
        assertThat(file).hasContent("cut short");
        assertThat(export.write("all", true).rows()).isEqualTo(2);
    }

    @Test
    void refusesWhatParquetOrAPathCannotHold() {
        run("CREATE TABLE t (total AggregateFunction(sum, UInt64))" + PLAIN);
        assertThatThrownBy(() -> export("t")).hasMessageContaining("states in total");
        assertThatThrownBy(() -> Destination.folder("/data/*")).hasMessageContaining("any of *");
    }

    @Test
    void aRowWhoseLaterVersionIsInAnotherPartitionIsLeftOut() {
        run(
                "CREATE TABLE t (id UInt64, p UInt8, v UInt64, gone UInt8) ENGINE = ReplacingMergeTree(v, gone) PARTITION BY p ORDER BY id",
                "INSERT INTO t VALUES (1, 1, 1, 0), (1, 2, 2, 1), (2, 1, 1, 0), (2, 2, 2, 0), (3, 1, 1, 0)");
        Export export = export("t");
        export.partitions().forEach(partition -> export.write(partition, false));

        assertThat(db.query("SELECT id * 10 + v FROM file({files:String}) ORDER BY id")
                        .param("files", dir + "/*.parquet")
                        .list(Integer.class))
                .containsExactly(22, 31);
    }
}
