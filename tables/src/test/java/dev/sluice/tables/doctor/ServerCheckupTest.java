package dev.sluice.tables.doctor;

import static dev.sluice.tables.Finding.Severity.NOTE;
import static dev.sluice.tables.Finding.Severity.UNSAFE;
import static dev.sluice.tables.Finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Session;
import dev.sluice.embedded.Engine;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Check;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Keeper;
import dev.sluice.tables.TwoShards;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks whose troubles take a server of their own: a crash, a profile, shards or replicas. */
@Tag("slow")
class ServerCheckupTest {
    private static final String TABLE = "CREATE TABLE t (id UInt64) ENGINE = MergeTree ORDER BY id";

    @TempDir
    Path dir;

    private final List<Engine> engines = new ArrayList<>();
    private final List<ClickHouse> clients = new ArrayList<>();

    @AfterEach
    void stop() {
        clients.forEach(ClickHouse::close);
        engines.forEach(Engine::kill);
    }

    private ClickHouse start(Engine.Builder engine) {
        engines.add(engine.start());
        return connect(engines.getLast().url());
    }

    private ClickHouse connect(String url) {
        clients.add(ClickHouse.connect(url));
        return clients.getLast();
    }

    @Test
    void aBufferTableLosesRowsInACrash() {
        ClickHouse db = start(Engine.builder(dir));
        var patient = new Patient(db, Check.BUFFER);
        db.execute(TABLE);
        db.execute("CREATE TABLE b AS t ENGINE = Buffer(currentDatabase(), t, 1, 900, 900, 1e6, 1e6, 1e9, 1e9)");
        db.execute("INSERT INTO b VALUES (1)");
        crash();
        assertThat(patient.number("SELECT count() FROM b")).isZero();

        db.execute("INSERT INTO b VALUES (2)");
        patient.isCuredBy(patient.has(UNSAFE, "only in memory"));
        db.execute("INSERT INTO t VALUES (3)");
        crash();
        assertThat(db.query("SELECT id FROM t ORDER BY id").list(Long.class)).containsExactly(2L, 3L);
    }

    private void crash() {
        engines.getLast().kill();
        engines.getLast().restart();
    }

    /** The engine has no queue for asynchronous inserts, so a table with the log's columns stands in for its log. */
    @Test
    void aProfileThatDoesNotWaitAndTheInsertsThatFailedUnheard() {
        ClickHouse db = start(Engine.builder(dir)
                .profile("<wait_for_async_insert>0</wait_for_async_insert>")
                .user("loader", "secret", "GRANT SELECT, INSERT ON default.*"));
        db.execute(TABLE);
        var waiting = new Patient(db, Check.ASYNC_WAIT);
        waiting.parses(
                waiting.has(UNSAFE, "wait_for_async_insert = 0"),
                "PROFILE `default` MODIFY SETTING wait_for_async_insert = 1");
        ClickHouse loader = connect(
                "clickhouse://loader:secret@127.0.0.1:" + engines.getLast().port());
        assertThat(new Patient(loader, Check.ASYNC_WAIT).has(UNSAFE, "").subject())
                .isEqualTo("USER loader");
        new Patient(loader, Check.PARTS).has(NOTE, "lack of a grant");

        new Patient(db, Check.ASYNC_FAILURES).isWell();
        db.execute("""
                CREATE TABLE system.asynchronous_insert_log (event_date Date DEFAULT toDate(event_time), event_time DateTime,
                    database LowCardinality(String), table LowCardinality(String),
                    status Enum8('Ok' = 0, 'ParsingError' = 1, 'FlushError' = 2), exception String) ENGINE = Log""");
        db.execute("""
                INSERT INTO system.asynchronous_insert_log (event_time, database, table, status, exception) VALUES
                    (now(), 'default', 't', 'Ok', ''), (now(), 'default', 'other', 'FlushError', 'elsewhere'),
                    (now() - 90000, 'default', 't', 'FlushError', 'old'), (now(), 'default', 't', 'ParsingError', 'no number')""");
        new Patient(db, Check.ASYNC_FAILURES).has(UNSAFE, "1 asynchronous inserts failed");

        engines.getLast().close();
        db = start(Engine.builder(dir));
        new Patient(db, Check.ASYNC_WAIT).isWell();
        new Patient(db, Check.ASYNC_FAILURES).has(WARNING, "no number");
    }

    @Test
    void aRandomShardingKeyAndTroubleOnAnotherShard() throws IOException {
        try (var shards = new TwoShards(dir)) {
            randomKey(shards);
        }
    }

    private static void randomKey(TwoShards shards) {
        ClickHouse first = shards.first;
        ClickHouse second = shards.second;
        shards.onBoth(TABLE + " SETTINGS non_replicated_deduplication_window = 100, parts_to_throw_insert = 10");
        first.execute("CREATE TABLE everywhere AS t ENGINE = Distributed(two, default, t, rand())");
        var patient = new Patient(first, Check.SHARDING_KEY);
        assertThat(distinctAfterOneShardFailed(shards, patient, "first")).isLessThan(1000);
        assertThat(new Checkup(Changes.on(first)).examine(List.of()))
                .filteredOn(finding -> finding.severity() == UNSAFE)
                .hasSize(1);

        patient.isCuredBy(patient.has(UNSAFE, "rand()"));
        assertThat(distinctAfterOneShardFailed(shards, patient, "second")).isEqualTo(1000);
        assertThat(patient.number("SELECT count() FROM everywhere")).isEqualTo(1000);

        second.execute("SYSTEM STOP MERGES t");
        for (int i = 0; i < 4; i++) second.execute("INSERT INTO t VALUES (" + i + ")");
        var parts = new Patient(first, Check.PARTS);
        Finding finding = parts.has(WARNING, "has 5 parts");
        assertThat(finding.subject()).isEqualTo("default.t on shard 2");
        parts.parses(finding, "ON CLUSTER two");
    }

    private static long distinctAfterOneShardFailed(TwoShards shards, Patient patient, String token) {
        shards.onBoth("TRUNCATE TABLE t");
        String insert = "INSERT INTO everywhere SELECT number FROM numbers(1000)";
        patient.insert(insert, token);
        shards.second.execute("TRUNCATE TABLE t");
        patient.insert(insert, token);
        return patient.number("SELECT uniqExact(id) FROM everywhere");
    }

    /** The table is read-only, so it is made again with what the fix would set. */
    @Test
    void aReplicatedTableThatForgetsTokensOrHasNoQuorum() throws Exception {
        try (var keeper = new Keeper(dir.resolve("keeper"))) {
            ClickHouse db = start(Engine.builder(dir.resolve("engine")).config(keeper.config()));
            for (String setting :
                    List.of("replicated_deduplication_window_seconds = 30", "replicated_deduplication_window = 0")) {
                String fix = new Patient(replicated(db, setting), Check.WINDOW)
                        .has(UNSAFE, "stored again")
                        .fix()
                        .getFirst();
                new Patient(replicated(db, fix.split("MODIFY SETTING", 2)[1]), Check.WINDOW).isWell();
            }
            db = clients.getLast();
            new Patient(db, Check.FSYNC).isWell();
            try (Session session = db.session()) {
                var quorum = new Patient(session, Check.QUORUM);
                quorum.parses(quorum.has(WARNING, "one replica"), "insert_quorum = 'auto' TO");
                session.execute("SET insert_quorum = 'auto'");
                quorum.isWell();
            }
        }
    }

    /** A client for a new database, with one table. */
    private ClickHouse replicated(ClickHouse db, String settings) {
        String name = "d" + clients.size();
        db.execute("CREATE DATABASE " + name);
        db.execute(
                "CREATE TABLE %1$s.t (id UInt64) ENGINE = ReplicatedMergeTree('/%1$s', 'r1') ORDER BY id SETTINGS %2$s"
                        .formatted(name, settings));
        return connect(engines.getLast().url().replaceFirst("default$", name));
    }
}
