package dev.sluice.tables.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ServerException;
import dev.sluice.embedded.Engine;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Finding.Severity;
import dev.sluice.tables.Keeper;
import dev.sluice.tables.doctor.Comparison;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The review of a plain table's mutations, against what a real Replicated table says to them. */
@Tag("slow")
class ReplicatedAgreementTest {
    private static final int REFUSED = 36;
    /** The table is read-only, so a mutation that passes its checks ends here. */
    private static final int ABORTED = 236;

    private static final List<String> MUTATIONS = List.of(
            "ALTER TABLE t UPDATE n = n + 1 WHERE id = 1",
            "ALTER TABLE t UPDATE at = now() WHERE id = 1",
            "alter table t update at = NOW() - interval 1 day where id = 1",
            "ALTER TABLE t UPDATE note = 'now()' /* rand() */ WHERE `rand` = 1",
            "ALTER TABLE t UPDATE n = rand() WHERE 1",
            "ALTER TABLE t UPDATE n = randConstant() WHERE 1",
            "ALTER TABLE t UPDATE note = toString(generateUUIDv4()) WHERE 1",
            "ALTER TABLE t UPDATE note = hostName() WHERE 1",
            "ALTER TABLE t UPDATE note = currentUser() WHERE 1",
            "ALTER TABLE t UPDATE at = nowInBlock() WHERE 1",
            "ALTER TABLE t UPDATE at = CURRENT_TIMESTAMP WHERE 1",
            "ALTER TABLE t UPDATE n = cityHash64(note) % 7 WHERE toDate(at) = '2026-01-01'",
            "ALTER TABLE t UPDATE n = arraySum(x -> x + rand(), [1]) WHERE 1",
            "ALTER TABLE t UPDATE n = arraySum(x -> x + 1, [1]) WHERE 1",
            "ALTER TABLE t UPDATE n = next_one(n) WHERE 1",
            "ALTER TABLE t UPDATE at = hours_ago(n) WHERE 1",
            "ALTER TABLE t UPDATE n = (SELECT max(id) FROM other) WHERE 1",
            "ALTER TABLE t UPDATE n = 1 WHERE 1, DELETE WHERE at < today()",
            "ALTER TABLE t DELETE WHERE id IN (SELECT id FROM other)",
            "ALTER TABLE t DELETE WHERE id NOT IN (SELECT id FROM other)",
            "ALTER TABLE t DELETE WHERE id IN other",
            "ALTER TABLE t DELETE WHERE id IN (1, 2)",
            "DELETE FROM t WHERE id = 1",
            "DELETE FROM t WHERE at < yesterday()",
            "DELETE FROM t WHERE id IN (SELECT id FROM other)");

    private static Keeper keeper;
    private static Engine engine;
    private static ClickHouse development;
    private static ClickHouse production;

    @BeforeAll
    static void start(@TempDir Path dir) throws Exception {
        keeper = new Keeper(dir.resolve("keeper"));
        engine = Engine.builder(dir.resolve("engine")).config(keeper.config()).start();
        development = ClickHouse.connect(engine.url());
        development.execute("CREATE DATABASE production");
        development.execute("CREATE FUNCTION next_one AS x -> x + 1");
        development.execute("CREATE FUNCTION hours_ago AS x -> now() - x * 3600");
        production = ClickHouse.connect(engine.url().replaceFirst("default$", "production"));
        String table =
                "CREATE TABLE t (id UInt32, n UInt32, rand UInt8, at DateTime, note String) ENGINE = %s ORDER BY id";
        development.execute(table.formatted("MergeTree"));
        production.execute(table.formatted("ReplicatedMergeTree('/t', 'r1')"));
        for (ClickHouse db : List.of(development, production))
            db.execute("CREATE TABLE other (id UInt32) ENGINE = MergeTree ORDER BY id");
    }

    @AfterAll
    static void stop() {
        development.close();
        production.close();
        engine.kill();
        keeper.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " SETTINGS allow_nondeterministic_mutations = 1",
                " SETTINGS mutations_execute_nondeterministic_on_initiator = 1",
                " SETTINGS mutations_execute_subqueries_on_initiator = true"
            })
    void agreesOnWhichAreRefusedAndItsFixesAreTaken(String settings) {
        List<String> statements =
                MUTATIONS.stream().map(mutation -> mutation + settings).toList();
        List<String> predicted = new ArrayList<>();
        for (Finding finding : SqlReview.likeButReplicated(development).examine("", String.join(";\n", statements))) {
            if (finding.severity() == Severity.ERROR)
                predicted.add(statements.get(Integer.parseInt(finding.subject().substring(1)) - 1));
            assertThat(finding.fix()).noneMatch(ReplicatedAgreementTest::isRefused);
        }
        assertThat(predicted)
                .containsExactlyElementsOf(statements.stream()
                        .filter(ReplicatedAgreementTest::isRefused)
                        .toList());
        assertThat(predicted.isEmpty()).isEqualTo(settings.contains("allow_"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"CURRENT_TIMESTAMP", "current_date", "LOCALTIMESTAMP", "now", "today", "CURRENT_USER"})
    void warnsOfACallWithoutBracketsWhichTheTableLetsThrough(String call) {
        String statement = "ALTER TABLE t UPDATE note = toString(" + call + ") WHERE id = 1";
        assertThat(isRefused(statement)).isFalse();
        assertThat(SqlReview.against(production).examine("", statement))
                .singleElement()
                .matches(finding -> finding.severity() == Severity.WARNING
                        && finding.problem().contains(call));
    }

    @Test
    void productionItselfSaysWhichTablesAreReplicated() {
        String script = "DELETE FROM t WHERE at < now(); DELETE FROM other WHERE id = rand()";
        assertThat(SqlReview.likeButReplicated(development).examine("", script)).hasSize(2);
        assertThat(SqlReview.against(production).examine("", script)).hasSize(1);
        assertThat(new Comparison(Changes.on(development), production).examine(List.of()))
                .singleElement()
                .matches(finding ->
                        finding.problem().contains("a MergeTree here, and a ReplicatedMergeTree in production"));
    }

    private static boolean isRefused(String statement) {
        try {
            production.execute(statement);
            throw new AssertionError("a read-only table took " + statement);
        } catch (ServerException e) {
            assertThat(e.code()).as(statement + ": " + e.getMessage()).isIn(REFUSED, ABORTED);
            return e.code() == REFUSED;
        }
    }
}
