package dev.sluice.pipeline;

import static dev.sluice.pipeline.OnServer.PARTITIONED;
import static dev.sluice.pipeline.OnServer.rows;
import static dev.sluice.pipeline.OnServer.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ConnectionException;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Table;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which Distributed tables are taken, and how a batch that is on some of their shards is completed. */
@Tag("slow")
class DistributedTest extends OnShards {
    private static final List<TableName> T = List.of(TableName.parse("t"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Distributed(two, default, local, rand())        | its sharding key, rand(), can send a retried row to another shard
            Distributed(two, default, local, id + rand64()) | can send a retried row to another shard
            Distributed(two, default, local)                | several shards and no sharding key
            Distributed(two, default, absent, id)           | shard 1 has no table default.absent
            Distributed(mirrored, default, local, id)       | use a Replicated table and internal_replication
            Distributed(either, default, local, id)         | use a Replicated table and internal_replication
            Distributed(two, default, local, id)            | sluice doctor --fix --cluster two default.t
            Distributed(two, default, local, id) SETTINGS skip_unavailable_shards = 1 | hides a shard that is down
            """)
    void aTableThatCouldLoseOrDoubleRowsIsRefusedAtTheStart(String engine, String reason) {
        onBoth("CREATE TABLE local " + PARTITIONED);
        first.execute("CREATE TABLE t AS local ENGINE = " + engine);
        assertThatThrownBy(pipeline()::check)
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (id UInt16, p UInt32) ENGINE = MergeTree PARTITION BY p ORDER BY id     | has no column id UInt32
            (id UInt32, p UInt32) ENGINE = MergeTree PARTITION BY p % 2 ORDER BY id | another engine or partition key
            (id UInt32, p UInt32) ENGINE = SummingMergeTree PARTITION BY p ORDER BY id | exactly once is not supported
            """)
    void aShardThatDiffersIsRefused(String definition, String reason) {
        first.execute("CREATE TABLE local " + PARTITIONED);
        second.execute("CREATE TABLE local " + definition);
        distribute("two", "id");
        assertThatThrownBy(pipeline()::check)
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aPartitionKeyThatOnlyTheShardsCanComputeIsRefused() {
        onBoth(
                "CREATE TABLE local (id UInt32, p UInt32 MATERIALIZED id % 3) ENGINE = MergeTree PARTITION BY p ORDER BY id");
        first.execute("CREATE TABLE t (id UInt32) ENGINE = Distributed(two, default, local, id)");
        assertThatThrownBy(pipeline()::check).hasMessageContaining("the keys read the column p");
    }

    @Test
    void atLeastOnceTakesARandomKeyAndNeedsNoGrantOnTheCluster() throws InterruptedException {
        onBoth("CREATE TABLE local " + PARTITIONED);
        distribute("two", "rand()");
        try (ClickHouse writer = ClickHouse.connect(shards.urlFor("writer"))) {
            assertThatThrownBy(OnServer.pipeline(writer).build()::check).hasMessageContaining("grant REMOTE");
            OnServer.pipeline(writer).guarantee(Guarantee.AT_LEAST_ONCE).build().run(ListSource.of(rows(20, 2)));
        }
        assertThat(ids()).isEqualTo(upTo(20));
    }

    @Test
    void aUserWithTheDocumentedGrantsCanSettle() throws InterruptedException {
        create(PARTITIONED, "id");
        var source = ListSource.of(rows(12, 2));
        try (ClickHouse settler = ClickHouse.connect(shards.urlFor("settler"))) {
            Pipeline.Builder pipeline = OnServer.pipeline(settler).giveUpAfter(Duration.ofSeconds(10));
            crashAfterLanding(pipeline.build(), source);
            second.execute("TRUNCATE TABLE local");
            assertThat(pipeline.build().run(source).deadLetters()).isZero();
        }
        assertThat(ids()).isEqualTo(upTo(12));
    }

    @Test
    void theDoctorMendsWhatItCanReachAndNamesTheRest() {
        onBoth("CREATE TABLE local " + PARTITIONED);
        distribute("{usual}", "id");
        assertThat(new Doctor(first, new Cluster("two")).examine(List.of()))
                .flatExtracting(Finding::fix)
                .satisfiesExactly(
                        fix -> assertThat(fix).startsWith("ALTER TABLE `default`.`local` ON CLUSTER 'two' ADD COLUMN"),
                        fix -> assertThat(fix)
                                .startsWith("ALTER TABLE `default`.`local` ON CLUSTER 'two' MATERIALIZE INDEX"),
                        fix -> assertThat(fix).startsWith("ALTER TABLE `default`.`t` ON CLUSTER 'two' ADD COLUMN"))
                .allSatisfy(fix -> first.execute("EXPLAIN AST " + fix));

        fix(first, "t");
        assertThat(new Doctor(first).examine(T))
                .singleElement()
                .matches(finding -> finding.problem().startsWith("on shard 2 it has no marker column; add --cluster"));
        assertThatThrownBy(pipeline()::check).isInstanceOf(RefusedException.class);

        fix(second, "local");
        assertThat(new Doctor(first).examine(T)).isEmpty();
        assertThat(pipeline().check().hasMarker()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Int8   | k
            UInt32 | cityHash64(id, 'a,b')
            """)
    void onlyThePartitionsThatAShardLacksAreSentAgain(String type, String key) throws InterruptedException {
        repairs(type, key);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Int16                  | k
            Int32                  | k
            Int32                  | k % 7
            Int64                  | k
            Int64                  | toUInt8(k)
            LowCardinality(String) | sipHash64(k)
            LowCardinality(String) | length(k)
            """)
    void everyKindOfKeyFindsItsShard(String type, String key) throws InterruptedException {
        repairs(type, key);
    }

    private void repairs(String type, String key) throws InterruptedException {
        create("(id UInt32, p UInt32, k " + type + ") ENGINE = MergeTree PARTITION BY p ORDER BY id", key);
        int lowest = type.startsWith("Int") ? -30 : 0;
        var source = ListSource.of(IntStream.range(0, 60)
                .mapToObj(id -> "{\"id\":%d,\"p\":%d,\"k\":\"%d\"}".formatted(id, id / 3 % 2, lowest + id))
                .toList());
        crashAfterLanding(source);
        first.execute("ALTER TABLE local DROP PARTITION 0");
        second.execute("ALTER TABLE local DROP PARTITION 1");
        assertThat(ids()).hasSizeBetween(1, 59);

        assertThat(pipeline().run(source).deadLetters()).isZero();
        assertThat(ids()).isEqualTo(upTo(60));
    }

    @Test
    void theServerOfTheUrlNeedNotBeAShard() throws InterruptedException {
        second.execute("CREATE TABLE local " + PARTITIONED);
        first.execute("CREATE TABLE t (id UInt32, p UInt32) ENGINE = Distributed(far, default, local)");
        fix(second, "local");
        fix(first, "t");
        var source = ListSource.of(rows(10, 2));
        crashAfterLanding(source);
        second.execute("ALTER TABLE local DROP PARTITION 1");

        pipeline().run(source);
        assertThat(first.query("SELECT id FROM t ORDER BY id").list(Integer.class))
                .isEqualTo(upTo(10));
    }

    @ParameterizedTest
    @CsvSource({"reweighted, false, 0", "reweighted, true, 12", "near, false, 12"})
    void aChangedClusterLeavesABatchUnsureUnlessAllOfItIsFound(String cluster, boolean partly, int unsure)
            throws InterruptedException {
        create(PARTITIONED, "id");
        var source = ListSource.of(rows(12, 2));
        crashAfterLanding(source);
        if (partly) second.execute("ALTER TABLE local DROP PARTITION 1");
        List<Integer> before = ids();
        distribute(cluster, "id");

        assertThat(pipeline().run(source).unsure()).isEqualTo(unsure);
        assertThat(ids()).isEqualTo(before);
    }

    @Test
    void aShardThatIsAddedLeavesAStoredBatchAlone() throws InterruptedException {
        create(PARTITIONED, "id");
        distribute("near", "id");
        var source = ListSource.of(rows(12, 2));
        crashAfterLanding(source);
        distribute("two", "id");

        assertThat(pipeline().run(source).deadLetters()).isZero();
        assertThat(ids()).isEqualTo(upTo(12));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRowThatIsRefusedDoesNotDoubleTheRowsOfOtherShards(boolean onShard) throws InterruptedException {
        create(PARTITIONED, "id");
        (onShard ? second : first).execute("ALTER TABLE local ADD CONSTRAINT c CHECK id != 4");
        if (!onShard) distribute("two", "id");

        pipeline().run(ListSource.of(rows(12, 2)));
        assertThat(ids()).isEqualTo(upTo(12).stream().filter(id -> id != 4).toList());
        assertThat(DeadLetters.newest(first, 10, 100))
                .singleElement()
                .matches(letter ->
                        letter.reason().contains("violates the constraint c") && (onShard || !letter.unsure()));
    }

    @Test
    void aViewOnAShardIsReportedOnlyIfItsBatchWasInDoubt() throws InterruptedException {
        create(PARTITIONED, "id");
        second.execute("CREATE TABLE copy (id UInt32) ENGINE = MergeTree ORDER BY id");
        second.execute("CREATE MATERIALIZED VIEW v TO copy AS SELECT id FROM local");
        var source = ListSource.of(rows(12, 2));
        crashAfterLanding(source);
        assertThat(pipeline().run(source).unverifiedViews()).isEmpty();
        assertThat(second.query("SELECT count() FROM copy").one(Long.class)).isEqualTo(8);

        source.add(1, rows(24, 2).subList(12, 24));
        crashAfterLanding(source);
        first.execute("SYSTEM FLUSH LOGS query_log");
        first.execute("TRUNCATE TABLE system.query_log");
        assertThat(pipeline().run(source).unverifiedViews()).containsExactly(new TableName("default", "v"));
        assertThat(first.query("SELECT count() FROM t WHERE _sluice_batch IN (%s)"
                                .formatted(first.query("SELECT marker FROM sluice_unverified_views")
                                        .one(Long.class)))
                        .one(Long.class))
                .isEqualTo(12);
        assertThat(ids()).isEqualTo(upTo(24));
    }

    private record Note(String name, long value) {}

    @Test
    void aTableOfSluicesOwnIsNeverMadeTwiceInAClusterWithoutKeeper() {
        create(PARTITIONED, "id");
        second.execute("CREATE TABLE t AS local ENGINE = Distributed(two, default, local, id)");
        var notes = new OwnTables.Definition("sluice_notes", "name String, value Int64", "ReplacingMergeTree", "name");
        Table table = new Catalog().describe(first, T.getFirst());
        OwnTables.insert(first, table, notes, List.of(new Note("a", 1)));
        OwnTables.insert(first, table, notes, List.of(new Note("a", 2)));

        assertThat(OwnTables.read(first, table, notes, Note.class)).containsExactly(new Note("a", 2));
        assertThatThrownBy(() -> OwnTables.read(second, table, notes, Note.class))
                .isInstanceOf(ConnectionException.class)
                .hasMessageContaining("(shard 1) and is not replicated");
    }
}
