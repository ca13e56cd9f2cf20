package dev.sluice.pipeline;

import static dev.sluice.pipeline.OnServer.rows;
import static dev.sluice.pipeline.OnServer.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Replicated tables, which the embedded engine cannot write. SLUICE_TEST_CLUSTER holds a cluster's name and the URLs of two
 * replicas of one of its shards, with spaces between them. Each test makes a database there and drops it.
 */
@EnabledIfEnvironmentVariable(named = "SLUICE_TEST_CLUSTER", matches = ".+")
class RealClusterTest {
    private final String database =
            "sluice_test_" + UUID.randomUUID().toString().replace("-", "");
    private String cluster;
    private String firstUrl;
    private ClickHouse one;
    private ClickHouse other;

    @BeforeEach
    void createTables() {
        String[] words = System.getenv("SLUICE_TEST_CLUSTER").strip().split("\\s+", -1);
        assertThat(words.length)
                .as("words in SLUICE_TEST_CLUSTER, which are CLUSTER URL URL")
                .isEqualTo(3);
        cluster = words[0];
        firstUrl = words[1];
        try (ClickHouse admin = ClickHouse.connect(words[1])) {
            admin.execute("CREATE DATABASE " + database + onCluster());
        }
        one = ClickHouse.builder(words[1]).database(database).build();
        other = ClickHouse.builder(words[2]).database(database).build();
        one.execute(
                "CREATE TABLE local" + onCluster() + " (id UInt32, p UInt32) ENGINE = ReplicatedMergeTree('/clickhouse/"
                        + database + "/{shard}', '{replica}') PARTITION BY p ORDER BY id");
        one.execute("CREATE TABLE spread%s AS %s.local ENGINE = Distributed(%s, %s, local, id)"
                .formatted(onCluster(), database, Sql.string(cluster), database));
        var doctor = new Doctor(one, new Cluster(cluster));
        doctor.examine(List.of()).forEach(doctor::fix);
        assertThat(new Doctor(other).examine(List.of())).isEmpty();
    }

    @AfterEach
    void dropTables() {
        one.execute("DROP DATABASE " + database + onCluster() + " SYNC");
        one.close();
        other.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "spread"})
    void anotherReplicaCompletesABatchAndKeepsItsDeadLetters(String table) throws InterruptedException {
        List<String> messages = new ArrayList<>(rows(30, 3));
        messages.add("{\"id\":");
        var source = ListSource.of(messages);
        OnShards.crashAfterLanding(pipeline(one, table), source);
        one.execute("ALTER TABLE local DROP PARTITION 1 SETTINGS alter_sync = 2");

        pipeline(other, table).run(source);
        assertThat(ids()).isEqualTo(upTo(30));
        assertThat(DeadLetters.count(other, "p0")).isOne();
    }

    @Test
    void partsThatNobodyHasFetchedAreAPause() throws InterruptedException {
        var source = ListSource.of(rows(30, 3));
        one.execute("SYSTEM STOP REPLICATED SENDS local");
        OnShards.crashAfterLanding(pipeline(one, "local"), source);

        Pipeline pipeline = pipeline(other, "local");
        CompletableFuture<Summary> running = OnServer.start(pipeline, source);
        assertThat(OnServer.awaitPause(pipeline)).contains("has not fetched");
        one.execute("SYSTEM START REPLICATED SENDS local");
        assertThat(running.join().deadLetters()).isZero();
        assertThat(ids()).isEqualTo(upTo(30));
    }

    @Test
    void aBatchThatIsShortOfItsQuorumIsNotAcknowledged() throws InterruptedException {
        one.execute("CREATE USER %s%s IDENTIFIED BY '%1$s' SETTINGS insert_quorum = 2, insert_quorum_timeout = 1000"
                .formatted(database, onCluster()));
        for (ClickHouse db : List.of(one, other)) db.execute("GRANT CURRENT GRANTS ON *.* TO " + database);
        try (ClickHouse careful = ClickHouse.builder(firstUrl)
                .user(database, database)
                .database(database)
                .build()) {
            one.execute("SYSTEM STOP REPLICATED SENDS local");
            Pipeline pipeline = pipeline(careful, "local");
            CompletableFuture<Summary> running = OnServer.start(pipeline, ListSource.of(rows(30, 3)));
            OnServer.await(
                    () -> String.valueOf(pipeline.summary().pausedBecause()).contains("has not fetched"));
            one.execute("SYSTEM START REPLICATED SENDS local");
            assertThat(running.join().deadLetters()).isZero();
        } finally {
            one.execute("DROP USER " + database + onCluster());
        }
        assertThat(ids()).isEqualTo(upTo(30));
    }

    private record Note(String name) {}

    @Test
    void aRowOfSluicesOwnIsSeenThroughAnotherServer() {
        var notes = new OwnTables.Definition("sluice_notes", "name String", "MergeTree", "name");
        Table table = new Catalog().describe(one, TableName.parse("local"));
        OwnTables.insert(one, table, notes, List.of(new Note("a")));
        assertThat(OwnTables.read(other, table, notes, Note.class)).containsExactly(new Note("a"));
    }

    private String onCluster() {
        return " ON CLUSTER " + Sql.string(cluster);
    }

    private static Pipeline pipeline(ClickHouse db, String table) {
        return Pipeline.builder(db, table).giveUpAfter(Duration.ofMinutes(2)).build();
    }

    private List<Integer> ids() {
        one.execute("SYSTEM SYNC REPLICA" + onCluster() + " " + database + ".local");
        return one.query("SELECT id FROM spread ORDER BY id").list(Integer.class);
    }
}
