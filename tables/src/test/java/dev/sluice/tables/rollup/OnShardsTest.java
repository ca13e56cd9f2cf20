package dev.sluice.tables.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.PostgresServer;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.rollup.PartitionCheck.Outcome;
import dev.sluice.tables.sync.PostgresSync;
import dev.sluice.tables.sync.PostgresUrl;
import dev.sluice.tables.sync.Synced;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two engines as shards. They have no ON CLUSTER, so the test hands each the statements of a dry run. */
@Tag("slow")
class OnShardsTest {
    private static final String ON_CLUSTER = " ON CLUSTER 'two'";
    private static final Rollup ROLLUP =
            Rollup.of("r", "t").key("k", "id % 3").key("day").measure("total", "sum(id)");

    private final List<Engine> engines = new ArrayList<>();
    private final List<ClickHouse> shards = new ArrayList<>();
    private ClickHouse db;

    @BeforeEach
    void start(@TempDir Path dir) throws IOException {
        List<Integer> ports;
        try (var one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            ports = List.of(one.getLocalPort(), other.getLocalPort());
        }
        String shard =
                "<shard><replica><host>127.0.0.1</host><port>%d</port><user>peer</user><password>peer</password></replica></shard>";
        for (int port : ports) {
            engines.add(Engine.builder(dir.resolve("" + port))
                    .port(port)
                    .user("peer", "peer", "GRANT ALL ON *.*")
                    .user(
                            "keeper",
                            "keeper",
                            "GRANT SELECT, INSERT, ALTER, CREATE, DROP ON default.*",
                            "GRANT CREATE TEMPORARY TABLE ON *.*",
                            "GRANT TABLE ENGINE ON AggregatingMergeTree",
                            "GRANT SELECT ON system.parts",
                            "GRANT SELECT ON system.processes")
                    .config("<remote_servers><two>" + shard.formatted(ports.get(0)) + shard.formatted(ports.get(1))
                            + "</two></remote_servers>")
                    .start());
            shards.add(ClickHouse.connect(engines.getLast().url()));
            shards.getLast()
                    .execute("CREATE TABLE t (id UInt32, day Date) ENGINE = MergeTree PARTITION BY day ORDER BY id");
            shards.getLast().execute("INSERT INTO t SELECT number, '2026-01-05' FROM numbers(10)");
        }
        db = shards.getFirst();
    }

    @AfterEach
    void stop() {
        shards.forEach(ClickHouse::close);
        engines.forEach(Engine::kill);
    }

    @Test
    void countsChecksRebuildsAndSyncsAllShards() throws IOException {
        try (var postgres = new PostgresServer(PostgresServer.required())) {
            var sync = new PostgresSync(db, PostgresUrl.dataSource(postgres.url()));
            everywhere(rollups -> rollups.create(ROLLUP));
            assertThat(sync.run(ROLLUP.name(), ROLLUP.name())).isEqualTo(new Synced(3, 3, 0));
            shards.getLast().execute("INSERT INTO t VALUES (100, '2026-01-05'), (1000, '2026-01-06')");
            assertThat(total()).isEqualTo(1190);
            assertThat(check()).containsExactly(Outcome.EQUAL, Outcome.EQUAL);
            assertThat(sync.run(ROLLUP.name(), ROLLUP.name())).isEqualTo(new Synced(4, 2, 0));

            shards.getLast().execute("DELETE FROM t WHERE id = 100");
            assertThat(check()).containsExactly(Outcome.HOLDS_MORE, Outcome.EQUAL);
            everywhere(rollups -> rollups.rebuild(ROLLUP.name(), List.of("20260105")));
            assertThat(total()).isEqualTo(1090);
            assertThat(sync.run(ROLLUP.name(), ROLLUP.name())).isEqualTo(new Synced(3, 1, 0));
        }
    }

    @Test
    void theDocumentedGrantsSufficeOnOneServer() {
        try (var keeper = ClickHouse.connect(
                "clickhouse://keeper:keeper@127.0.0.1:" + engines.getFirst().port())) {
            var rollups = new Rollups(keeper);
            rollups.create(ROLLUP);
            assertThat(rollups.rebuild(ROLLUP.name(), List.of("20260105"))).allMatch(PartitionCheck::isRight);
            assertThat(rollups.verify(ROLLUP.name())).isEmpty();
            assertThat(total()).isEqualTo(45);
            rollups.drop(ROLLUP.name());
        }
    }

    private void everywhere(Consumer<Rollups> work) {
        List<String> statements = new ArrayList<>();
        work.accept(new Rollups(Changes.on(db).onCluster(new Cluster("two")).dryRun(statements::add)));
        for (String statement : statements) {
            if (statement.startsWith("-- Wait")) continue;
            assertThat(statement).containsAnyOf(ON_CLUSTER, "INSERT INTO");
            for (ClickHouse shard : statement.contains(ON_CLUSTER) ? shards : List.of(db)) {
                shard.query(statement.replace(ON_CLUSTER, ""))
                        .setting(
                                "allow_replace_partition_from_empty_source",
                                statement.contains("from_empty_source = 1"))
                        .execute();
            }
        }
    }

    private List<Outcome> check() {
        return new Rollups(db)
                .check(ROLLUP.name(), List.of()).stream()
                        .map(PartitionCheck::outcome)
                        .toList();
    }

    private long total() {
        return db.query("SELECT sum(total) FROM r").one(Long.class);
    }
}
