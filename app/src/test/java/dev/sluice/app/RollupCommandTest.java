package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.embedded.PostgresServer;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.rollup.Rollups;
import dev.sluice.tables.sync.PostgresUrl;
import java.net.http.HttpRequest.BodyPublishers;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RollupCommandTest extends CommandFixture {
    private static final String CONFIG = """
            gateway: { listen: "127.0.0.1:0" }
            pipelines: { events: { table: t, batch: { rows: 200, wait: 10ms } } }
            rollups:
              r:
                source: t
                keys: { k: id % 97 }
                measures: { n: count(), total: sum(id), most: max(id) }
            """;

    @Test
    void createsChecksRebuildsAndDrops() throws Exception {
        db.execute("INSERT INTO t (id) SELECT number FROM numbers(10)");
        write("sluice.yaml", CONFIG);
        sluice("run").failsWith(2, "the rollup r is not created yet", "--fix");
        sluice("rollup", "check", "r").failsWith(1, "there is no rollup r");
        assertThat(sluice("rollup", "create", "r", "--config", "sluice.yaml", "--dry-run")
                        .endsWith(0)
                        .out())
                .contains("CREATE MATERIALIZED VIEW");
        assertThat(sluice("rollup", "create", "r", "--source", "t", "--key", "k=id % 97", "--measure", "n=count()")
                        .endsWith(0)
                        .out())
                .contains("Created r.", "in 1 of 1 partition");
        sluice("run", "--fix").failsWith(2, "other columns");

        db.execute("INSERT INTO r_states SELECT * FROM r_states");
        assertThat(sluice("rollup", "check", "r").endsWith(1).out())
                .contains("the source had 10 rows, and the rollup counted 20");
        assertThat(sluice("rollup", "rebuild", "r").endsWith(1).out()).contains("rebuild it by name");
        assertThat(sluice("rollup", "rebuild", "r", "all").endsWith(0).out()).contains("partition all is rebuilt");
        assertThat(db.query("SELECT sum(n) FROM r").one(Long.class)).isEqualTo(10);

        sluice("rollup", "drop", "r").endsWith(0);
        assertThat(db.query("SHOW TABLES").list(String.class)).containsExactly("t");
    }

    @Test
    void aRollupThatIsBackfilledAmidCutsAndKillsEqualsItsSource(Engine engine, TestDatabase database) throws Exception {
        db.execute(
                "CREATE OR REPLACE TABLE t (id UInt32, note String) ENGINE = MergeTree PARTITION BY id % 2 ORDER BY id");
        db.execute("INSERT INTO t (id) SELECT number + 1 FROM numbers(100000)");
        var doctor = new Doctor(db);
        doctor.examine(List.of(TableName.parse("t"))).forEach(doctor::fix);
        db.execute("SYSTEM STOP MERGES");
        write("sluice.yaml", CONFIG);
        var random = new Random(6);
        int last = 100_000;
        try (var proxy = FaultProxy.to(engine.port())) {
            // The first kill comes within the backfill, so the one that counts runs amid the cuts.
            proxy.injectAfter("AND _sluice_fed", Fault.STALL, Direction.TO_CLIENT, 0);
            Child service = sluice("run", "--fix", "--url", database.url(proxy)).await(proxy::fired);
            killAndRestart(engine);
            proxy.cutAll();
            int cuts = 0;
            for (int round = 0, sinceReady = 0; sinceReady < 24 || cuts < 10; round++) {
                assertThat(round).as("rounds, after:%n%s", service.err()).isLessThan(600);
                if (proxy.fired()) {
                    cuts++;
                    armACut(proxy, random);
                }
                post(service, BodyPublishers.ofString(lines(last + 1, last + 500)), "round-" + round);
                last += 500;
                Thread.sleep(random.nextInt(200));
                if (db.query("EXISTS r").one(Boolean.class) && ++sinceReady % 8 == 4 && sinceReady < 24) {
                    killAndRestart(engine);
                    // A cut that was counting a connection's bytes would wait for that one for ever.
                    armACut(proxy, random);
                }
            }
            proxy.clear();
            int rows = last;
            service.await(() -> db.query("SELECT count() FROM t").one(Long.class) >= rows);
            service.await(() -> fingerprint("SELECT * FROM r")
                    .equals(fingerprint("SELECT id % 97 AS k, count(), sum(id), max(id) FROM t GROUP BY k")));
            if (service.err().contains("unverified")) service.awaitErr("r: verified");
            service.terminate().endsWith(0);
            assertStoredOnce(rows);
            assertThat(new Rollups(db).check(TableName.parse("r"), List.of()))
                    .hasSize(2)
                    .allMatch(check -> check.isRight());
        } finally {
            db.execute("SYSTEM START MERGES");
        }
    }

    @Test
    void aSyncWhoseProcessIsKilledLeavesNothingAndTheServiceCatchesUp(Engine engine, TestDatabase database)
            throws Exception {
        try (var postgres = new PostgresServer(PostgresServer.required());
                var proxy = FaultProxy.to(engine.port())) {
            db.execute("INSERT INTO t (id) SELECT number + 1 FROM numbers(100000)");
            write(
                    "sluice.yaml",
                    CONFIG.replace("id % 97", "id") + "    postgres: { url: '" + postgres.url() + "', every: 1s }\n");
            sluice("rollup", "create", "r", "--config", "sluice.yaml").endsWith(0);
            proxy.injectAfter("AS _line", Fault.STALL, Direction.TO_CLIENT, 1_800_000);
            sluice("rollup", "sync", "r", "--to", postgres.url(), "--url", database.url(proxy))
                    .await(() -> count(postgres, "pg_stat_progress_copy WHERE tuples_processed > 0") > 0)
                    .close();
            assertThat(count(postgres, "pg_tables WHERE schemaname = 'public'")).isZero();

            Child service = sluice("run").awaitErr("100,000 rows written");
            post(service, BodyPublishers.ofString(lines(1, 3)), "late");
            service.await(() -> count(postgres, "r WHERE n = 2") == 3);
            assertThat(service.terminate().endsWith(0).err()).doesNotContain(postgres.url());
            assertThat(sluice("rollup", "sync", "r", "--to", postgres.url())
                            .endsWith(0)
                            .out())
                    .contains("0 rows written");
        }
    }

    private static void armACut(FaultProxy proxy, Random random) {
        Direction direction = random.nextBoolean() ? Direction.TO_SERVER : Direction.TO_CLIENT;
        proxy.injectAfter("`t` (", Fault.CUT, direction, random.nextInt(1500));
    }

    private void killAndRestart(Engine engine) {
        engine.kill();
        engine.restart();
        db.execute("SYSTEM STOP MERGES");
    }

    private List<String> fingerprint(String select) {
        return db.query("SELECT toString(tuple(*)) AS line FROM (" + select + ") ORDER BY line")
                .list(String.class);
    }

    private static long count(PostgresServer postgres, String rows) throws SQLException {
        try (var connection = PostgresUrl.dataSource(postgres.url()).getConnection();
                var statement = connection.createStatement();
                var result = statement.executeQuery("SELECT count(*) FROM " + rows)) {
            result.next();
            return result.getLong(1);
        }
    }
}
