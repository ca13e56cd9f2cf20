package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.app.config.Config;
import dev.sluice.client.ClickHouse;
import dev.sluice.embedded.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GettingStartedTest extends CommandFixture {
    @Test
    void initWritesAConfigurationThatPassesTheCheck() throws Exception {
        sluice("init", "--table", "t").endsWith(0);
        assertThat(sluice("run", "--check").endsWith(0).out())
                .contains("1 pipeline", ".t and the dead letters can be written")
                .doesNotContain("warning");
        assertThat(ids()).isEmpty();
        assertThat(dir.resolve("sluice-data")).doesNotExist();

        String written = Files.readString(dir.resolve("sluice.yaml"));
        Path allOn = write("all.yaml", written.replaceAll("(?m)^( *)# ", "$1"));
        Config config = Config.read(allOn, Map.of("CH_PASSWORD", "x", "SLUICE_TOKEN", "y"));
        assertThat(config.pipelines().getFirst().columns()).hasSize(3);

        sluice("init").failsWith(1, "exists already");
        assertThat(dir.resolve("sluice.yaml")).hasContent(written);
    }

    @Tag("slow")
    @Test
    void theCheckNamesEveryProblem() throws Exception {
        try (Engine own = Engine.builder(dir.resolve("engine"))
                        .user(
                                "app",
                                "pw",
                                "GRANT SELECT ON default.*",
                                "GRANT INSERT ON default.good",
                                "GRANT INSERT ON default.sluice_dead_letters")
                        .start();
                ClickHouse admin = ClickHouse.connect(own.url())) {
            for (String table : new String[] {"good", "denied", "unsafe"})
                admin.execute("CREATE TABLE " + table + " (id UInt32) ENGINE = MergeTree ORDER BY id");
            url = own.url();
            sluice("doctor", "--fix", "good", "denied").endsWith(0);
            write("in", lines(1, 1));
            sluice("load", "in", "--table", "good").endsWith(0);
            url = "clickhouse://app:pw@127.0.0.1:" + own.port() + "/default";
            write("sluice.yaml", """
                    state: in/state
                    rollups: { r: { source: good, keys: [id], measures: { n: count() } } }
                    pipelines: { a: {table: good}, b: {table: denied}, c: {table: unsafe}, d: {table: absent} }
                    """);

            assertThat(sluice("run", "--check").endsWith(1).out())
                    .containsPattern("FAILED +state folder")
                    .containsPattern("FAILED +r: .*not created yet")
                    .containsPattern("ok +a: ")
                    .containsPattern("FAILED +b: .*INSERT")
                    .containsPattern("FAILED +c: .*--fix")
                    .containsPattern("FAILED +d: there is no table")
                    .containsPattern("warning +ClickHouse: system.parts");
        }
    }

    @Test
    void createMakesASafeTableThatHoldsTheValues() throws Exception {
        write("in", """
                {"id": 1, "odd`name": "it's\\n", "code": "007", "amount": 9.50, "at": "2026-12-10 18:30:00", "tags": ["a"], "day": "10/12/2026", "user": {"n": 1}}
                broken
                {"id": 9007199254740993, "code": "8", "user": {"n": 2}}
                """);
        assertThat(sluice("load", "in", "--table", "made", "--create")
                        .endsWith(3)
                        .err())
                .contains("created: CREATE TABLE", "It is the type of: amount");

        assertThat(db.query("SELECT toString((id, `odd\\`name`, code, amount, at, tags, user.n)) FROM made ORDER BY id")
                        .list(String.class))
                .containsExactly(
                        "(1,'it\\'s\\n','007',9.5,'2026-12-10 18:30:00.000000000',['a'],1)",
                        "(9007199254740993,NULL,'8',NULL,NULL,[],2)");
        assertThat(db.query("SELECT day FROM made WHERE id = 1").one(String.class))
                .isEqualTo("10/12/2026");
        assertThat(db.query("SHOW CREATE TABLE made").one(String.class))
                .contains("_sluice_batch", "deduplication_window");
        assertThat(sluice("load", "in", "--table", "made", "--create")
                        .endsWith(0)
                        .out())
                .contains("already loaded");
    }

    @Tag("slow")
    @Test
    void createMakesNoTableThatWouldChangeANumberOrHasNoColumns() throws Exception {
        write("in", "{\"amount\": 1.5}\n{\"amount\": 12345678901234567.89}\n");
        sluice("load", "in", "--table", "made", "--create").failsWith(1, "amount", "would change 12345678901234567.89");
        for (String late : List.of("12345678901234567.89", "\"12345678901234567.89\"")) {
            write("in", "{\"amount\": 1.5}\n".repeat(30_000) + "{\"Amount\": " + late + "}\n");
            sluice("load", "in", "--table", "made", "--create")
                    .failsWith(1, "would change 12345678901234567.89 at in:30001");
        }
        write("in", "{\"won\": true}\n{\"won\": 5}\n");
        sluice("load", "in", "--table", "made", "--create").failsWith(1, "'won'", "Bool");
        write("in", "id,note\n1,a\n");
        sluice("load", "in", "--table", "made", "--create").failsWith(1, "does not begin with JSON objects");

        assertThat(db.query("EXISTS TABLE made").one(Integer.class)).isZero();
    }
}
