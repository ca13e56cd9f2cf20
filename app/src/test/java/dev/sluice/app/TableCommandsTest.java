package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands doctor, update, tiers and export. */
@Tag("slow")
class TableCommandsTest extends CommandFixture {
    @Test
    void theDoctorsStatusFollowsTheGravestFinding() throws Exception {
        assertThat(sluice("doctor").endsWith(0).out()).contains("warning: ", "[fsync]", "Inserts are safe to retry.");
        sluice("doctor", "--strict").endsWith(1);
        assertThat(sluice("doctor", "--only", "fsync", "--dry-run").endsWith(0).out())
                .matches("ALTER TABLE .*fsync.*;\n");
        assertThat(sluice("doctor", "--only", "fsync", "--fix", "--strict")
                        .endsWith(0)
                        .out())
                .contains("fixed: ");

        db.execute("CREATE TABLE b AS t ENGINE = Buffer(currentDatabase(), t, 1, 9, 9, 9, 9, 9, 9)");
        JsonNode findings = new ObjectMapper()
                .readTree(sluice("doctor", "--json", "--fix").endsWith(1).out());
        assertThat(findings.findValuesAsText("check")).containsExactly("buffer");
        assertThat(findings.at("/0/severity").asText()).isEqualTo("unsafe");
        assertThat(findings.at("/0/fix/0").asText()).startsWith("DROP TABLE");
        sluice("doctor", "--only", "buffer", "--fix").failsWith(2, "does not mend buffer");
        sluice("doctor", "--skip", "buffer").endsWith(0);
    }

    @Test
    void theDoctorReviewsSqlForProduction() throws Exception {
        write("job.sql", "SELECT 1;\nALTER TABLE t UPDATE note = toString(now()) WHERE id = 1;");
        assertThat(sluice("doctor", "--sql", "job.sql").endsWith(1).out()).contains("error: job.sql:2: ", "now()");
        assertThat(sluice("doctor", "--sql", "job.sql", "--compare", url)
                        .endsWith(0)
                        .out())
                .isEqualTo("Nothing was found.\n");
        sluice("doctor", "--sql", "none.sql").failsWith(1, "no such file");
    }

    @Test
    void aUserWithExactlyThePrintedGrantsLoadsSettlesAndExamines() throws Exception {
        String printed;
        try (Engine engine = Engine.start(dir.resolve("server"));
                var owner = ClickHouse.connect(engine.url())) {
            url = engine.url();
            owner.execute(CREATE);
            owner.execute("CREATE MATERIALIZED VIEW copy ENGINE = MergeTree ORDER BY id AS SELECT id FROM t");
            sluice("doctor", "--fix").endsWith(0);
            printed = sluice("doctor", "--grants", "app").endsWith(0).out().replace(" TO `app`;", "");
            assertThat(printed).contains("-- GRANT ALTER DELETE ON `default`.sluice_*");
        }
        try (Engine engine = Engine.builder(dir.resolve("server"))
                        .user("app", "secret", grants(printed))
                        .user("doctor", "secret", grants(printed.replace("-- GRANT", "GRANT")))
                        .start();
                var owner = ClickHouse.connect(engine.url());
                var proxy = FaultProxy.to(engine.port())) {
            url = "clickhouse://app:secret@127.0.0.1:" + proxy.port() + "/default?compression=none";
            Child service = run("10ms");
            proxy.injectAfter("a marked note", Fault.CUT, Direction.TO_CLIENT, 0);
            post(service, BodyPublishers.ofString("{\"id\":1,\"note\":\"a marked note\"}\n{\"id\":2}"), "first");
            service.await(proxy::fired);
            post(service, BodyPublishers.ofString("{\"id\":\"bad\"}\n{\"id\":3}"), "second");
            service.await(() -> owner.query("SELECT count() FROM t").one(Long.class) >= 3);
            assertThat(service.terminate().endsWith(0).err())
                    .doesNotContain("ACCESS_DENIED", "unverified", "see sluice doctor");
            assertThat(owner.query("SELECT id FROM merge('^(t|copy)$') ORDER BY id")
                            .list(Long.class))
                    .containsExactly(1L, 1L, 2L, 2L, 3L, 3L);
            assertThat(owner.query("SELECT count() FROM sluice_dead_letters").one(Long.class))
                    .isOne();

            assertThat(sluice("doctor", "--skip", "state-folder").endsWith(0).out())
                    .contains("lack of a grant");
            url = url.replace("app:", "doctor:");
            assertThat(sluice("doctor", "--skip", "state-folder").endsWith(0).out())
                    .doesNotContain("lack of a grant");
        }
    }

    private static String[] grants(String printed) {
        return printed.lines().filter(line -> line.startsWith("GRANT")).toArray(String[]::new);
    }

    @Test
    void updateReadsValuesExactlyOrRefusesThem() throws Exception {
        db.execute("""
                CREATE TABLE bets (id UInt32, status LowCardinality(String), payout Decimal(9, 2), at Nullable(DateTime('UTC')),
                    v UInt64, gone UInt8) ENGINE = ReplacingMergeTree(v, gone) ORDER BY id""");
        db.execute("INSERT INTO bets (id, v) VALUES (1, 1), (2, 1)");
        sluice("update", "bets", "--where", "1", "--set", "payout=1.005").failsWith(2, "payout");
        assertThat(sluice("update", "bets", "--where", "1", "--delete", "--dry-run")
                        .endsWith(0)
                        .out())
                .contains("INSERT INTO");
        Child update = sluice(
                "update",
                "bets",
                "--where",
                "id = 1",
                "--set",
                "status=a=b",
                "--set",
                "payout=9.50",
                "--set",
                "at=2026-12-10 20:30+02:00");
        assertThat(update.endsWith(0).out()).isEqualTo("Changed 1 row, as version 2.\n");
        assertThat(sluice("update", "bets", "--where", "v = 2", "--delete", "--version", "2")
                        .endsWith(0)
                        .out())
                .isEqualTo("Left 1 row alone, already at version 2 or later.\n");
        sluice("update", "bets", "--where", "id = 2", "--delete").endsWith(0);
        assertThat(db.query("SELECT toString((status, payout, at)) FROM bets FINAL")
                        .one(String.class))
                .isEqualTo("('a=b',9.5,'2026-12-10 18:30:00')");

        List<Child> racing = new ArrayList<>();
        for (int i = 0; i < 3; i++)
            racing.add(sluice("update", "bets", "--where", "id = 1", "--compute", "payout=payout + 1"));
        for (Child each : racing) each.endsWith(0);
        assertThat(db.query("SELECT toString((payout, v)) FROM bets FINAL").one(String.class))
                .isEqualTo("(12.5,5)");
    }

    @Test
    void tiersAndExport() throws Exception {
        db.execute(
                "CREATE TABLE days ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY day AS SELECT toDate('2026-12-30') + number AS day FROM numbers(5)");
        assertThat(sluice("tiers", "policy", "--warm", "/mnt/slow").endsWith(0).out())
                .contains("<path>/mnt/slow/</path>");
        assertThat(sluice("tiers", "set", "days", "--warm-after", "7d", "--dry-run")
                        .endsWith(0)
                        .out())
                .contains("INTERVAL 7 DAY TO VOLUME 'warm';");
        sluice("tiers", "set", "days", "--warm-after", "7d").failsWith(1, "no storage policy tiered");
        assertThat(sluice("tiers", "show").endsWith(0).out()).contains(".days\thot\t2\t5\t");

        assertThat(sluice("export", "days", "--to", dir + "/out").endsWith(0).err())
                .contains("5 rows in 2 files");
        assertThat(dir.resolve("out/days-202701.parquet")).isNotEmptyFile();
        sluice("export", "days", "--to", dir + "/out", "--partition", "2026").failsWith(1, "no partition 2026");
    }
}
