package dev.sluice.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ConnectionException;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.Engine;
import dev.sluice.tables.Cluster.Activity;
import dev.sluice.tables.Replicas.Replica;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With ZooKeeper, the embedded engine can create and describe Replicated tables. They stay read-only. */
@Tag("slow")
class ReplicasTest {
    private static final String COLUMNS = " (id UInt32, v UInt32, gone UInt8) ENGINE = ";

    /** It holds a port and does not listen, as a replica that is down. */
    private static Socket down;

    private static Keeper keeper;
    private static Engine engine;
    private static ClickHouse db;

    @BeforeAll
    static void start(@TempDir Path dir) throws IOException, InterruptedException {
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        keeper = new Keeper(dir.resolve("keeper"));
        int port;
        try (var free = new ServerSocket(0, 1, loopback)) {
            port = free.getLocalPort();
        }
        String replica =
                "<replica><host>127.0.0.1</host><port>%d</port><user>peer</user><password>peer</password></replica>";
        down = new Socket();
        down.bind(new InetSocketAddress(loopback, 0));
        engine = Engine.builder(dir.resolve("engine"))
                .port(port)
                .user("peer", "peer", "GRANT ALL ON *.*")
                .config("""
                            %s
                            <macros><shard>s1</shard><server_uuid>r1</server_uuid></macros>
                            <remote_servers>
                              <alone><shard>%2$s</shard></alone>
                              <pair><shard><internal_replication>true</internal_replication>%2$s%3$s</shard></pair>
                              <twice><shard>%2$s%3$s</shard></twice>
                            </remote_servers>""".formatted(keeper.config(), replica.formatted(port), replica.formatted(down.getLocalPort())))
                .start();
        db = ClickHouse.connect(engine.url());
        db.execute("CREATE TABLE bare" + COLUMNS
                + "ReplicatedReplacingMergeTree('/t/{shard}/bare', 'r1', v, gone) ORDER BY id");
        db.execute("CREATE TABLE marked (id UInt32, " + Marker.DEFINITION
                + ") ENGINE = ReplicatedMergeTree('/t/{shard}/marked', 'r1') ORDER BY id");
        db.execute("CREATE TABLE summing" + COLUMNS
                + "ReplicatedSummingMergeTree('/t/{shard}/summing', 'r1') ORDER BY id");
        for (String cluster : List.of("alone", "pair", "twice"))
            db.execute(
                    "CREATE TABLE %1$s AS marked ENGINE = Distributed(%1$s, default, marked, id)".formatted(cluster));
    }

    @AfterAll
    static void stop() throws IOException {
        down.close();
        db.close();
        engine.kill();
        keeper.close();
    }

    @Test
    void aReplicatedTableIsKnownByItsPathAndNeedsOnlyTheMarker() {
        Table bare = describe("bare");
        assertThat(bare.placement())
                .isEqualTo(new Placement(ServerIdentity.of(db).id(), "/t/s1/bare", true, null, ""));
        assertThat(bare.versionColumn()).contains("v");
        assertThat(bare.deletedColumn()).contains("gone");
        assertThat(Doctor.examine(bare))
                .singleElement()
                .matches(finding -> finding.problem().contains("no marker"));
        assertThat(describe("marked").hasMarker()).isTrue();
        assertThat(Doctor.examine(describe("marked"))).isEmpty();
        assertThat(Doctor.examine(describe("summing")))
                .singleElement()
                .matches(finding -> finding.fix().isEmpty());
    }

    @Test
    void theReplicasOfAShardMustReplicateForThemselves() {
        assertThat(describe("pair").placement())
                .extracting(Placement::storage, Placement::replicated, Placement::obstacle)
                .containsExactly("/t/s1/marked", true, "");
        assertThat(describe("twice").placement().obstacle()).contains("internal_replication");
    }

    @ParameterizedTest
    @ValueSource(strings = {"marked", "alone"})
    void aReadOnlyReplicaIsNotAskedWhatItHolds(String table) {
        assertThatThrownBy(() -> Replicas.catchUp(db, describe(table)))
                .isInstanceOf(ConnectionException.class)
                .hasMessageContaining("its replica r1 is read-only");
    }

    @Test
    void aReplicaThatIsDownIsNeverTakenForIdle() {
        Cluster pair = Cluster.around(db, describe("marked")).orElseThrow();
        assertThat(pair.name()).isEqualTo("pair");
        String here = ServerIdentity.of(db).id();
        assertThat(pair.activity(db, List.of("an insert"))).containsExactly(new Activity(here, false));
        assertThat(Replicas.of(db, new TableName("default", "marked"), pair))
                .extracting(Replica::server, Replica::path)
                .containsExactly(tuple(here, "/t/s1/marked"));
        assertThatThrownBy(() -> pair.isRunning(db, "an insert")).isInstanceOf(ConnectionException.class);
        assertThatThrownBy(() -> Replicas.catchUp(db, describe("pair"))).hasMessageContaining("does not answer");
    }

    @Test
    void aTableOfSluicesOwnHasOnePathOnAllShards() {
        db.execute("CREATE TABLE plain (id UInt32) ENGINE = MergeTree ORDER BY id");
        // A target outside any cluster, since the engine runs no ON CLUSTER.
        Replicas.create(
                db,
                describe("plain"),
                new TableName("default", "sluice_notes"),
                "name String",
                "ReplacingMergeTree",
                "ORDER BY name");
        assertThat(describe("sluice_notes").engine()).isEqualTo("ReplicatedReplacingMergeTree");
        assertThat(describe("sluice_notes").placement().storage()).isEqualTo("/clickhouse/sluice/default/sluice_notes");
    }

    private static Table describe(String name) {
        return new Catalog().describe(db, TableName.parse(name));
    }
}
