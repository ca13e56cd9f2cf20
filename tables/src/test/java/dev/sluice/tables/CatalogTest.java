package dev.sluice.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Session;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.embedded.Engine;
import dev.sluice.embedded.TestDatabase;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest extends ServerFixture {
    @Test
    void describesATable(TestDatabase database) {
        run("""
                CREATE TABLE t (id UInt64, at DateTime DEFAULT now(), e UInt8 EPHEMERAL 3, m UInt64 MATERIALIZED id + e, a UInt64 ALIAS id)
                ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY (id, at)""");
        Table table = describe("t");
        assertThat(table.name()).isEqualTo(new TableName(database.name(), "t"));
        assertThat(List.of(table.engine(), table.partitionKey(), table.sortingKey()))
                .containsExactly("MergeTree", "toYYYYMM(at)", "id, at");
        assertThat(table.columns())
                .containsExactly(
                        new TableColumn("id", "UInt64", "", "", false),
                        new TableColumn("at", "DateTime", "DEFAULT", "now()", true),
                        new TableColumn("e", "UInt8", "EPHEMERAL", "3", false),
                        new TableColumn("m", "UInt64", "MATERIALIZED", "id + e", false),
                        new TableColumn("a", "UInt64", "ALIAS", "id", false));
        assertThat(table.columns())
                .filteredOn(TableColumn::isWritable)
                .extracting(TableColumn::name)
                .containsExactly("id", "at", "e");
        assertThatThrownBy(() -> describe("T"))
                .isInstanceOf(UnknownTableException.class)
                .hasMessageContaining("no table T ");
    }

    @Test
    void followsChainsAndInnerTablesButNotViewsThatInsertsDoNotReach() {
        run(
                "CREATE TABLE t (id UInt64) ENGINE = Null",
                "CREATE TABLE middle (id UInt64)" + PLAIN,
                "CREATE MATERIALIZED VIEW b TO middle AS SELECT id FROM t",
                "CREATE MATERIALIZED VIEW a" + PLAIN + " AS SELECT id FROM t",
                "CREATE MATERIALIZED VIEW c" + PLAIN + " AS SELECT id FROM middle",
                "CREATE VIEW plain AS SELECT id FROM t",
                "CREATE MATERIALIZED VIEW scheduled REFRESH EVERY 1 YEAR" + PLAIN + " EMPTY AS SELECT id FROM t");
        assertThat(describe("t").allViews())
                .extracting(view ->
                        view.name().table() + ">" + view.target().name().table().replaceAll("_id.*", ""))
                .containsExactly("a>.inner", "b>middle", "c>.inner");
    }

    /** What the catalog reports is held against where an insert really goes. */
    @Test
    void leavesOutAViewThatReadsAnotherViewSinceNoInsertReachesIt() {
        run(
                "CREATE TABLE t (id UInt64)" + PLAIN,
                "CREATE TABLE d (id UInt64)" + PLAIN,
                "CREATE MATERIALIZED VIEW a" + PLAIN + " AS SELECT id FROM t",
                "CREATE MATERIALIZED VIEW b TO d AS SELECT id FROM a",
                "INSERT INTO t VALUES (1)");
        assertThat(db.query("SELECT count() FROM d").one(Long.class)).isZero();
        assertThat(describe("t").allViews())
                .extracting(view -> view.name().table())
                .containsExactly("a");
    }

    @Test
    void aViewWhoseTargetIsGoneHasNone() {
        run(
                "CREATE TABLE t (id UInt64)" + PLAIN,
                "CREATE TABLE d AS t",
                "CREATE MATERIALIZED VIEW v TO d AS SELECT id FROM t",
                "DROP TABLE d");
        assertThat(describe("t").views())
                .singleElement()
                .extracting(View::target)
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.b", "a b", "it's", "a`b", "a\\b", "é\t%"})
    void takesOddNames(String name) {
        String source = Sql.identifier(name);
        String target = Sql.identifier(name + "2");
        run(
                "CREATE TABLE " + source + " (" + source + " UInt8)" + PLAIN,
                "CREATE TABLE " + target + " AS " + source,
                "CREATE MATERIALIZED VIEW " + Sql.identifier(name + "3") + " TO " + target + " AS SELECT " + source
                        + " FROM " + source);
        Table table = describe(source);
        View view = table.views().getFirst();
        assertThat(view.target().name().table()).isEqualTo(name + "2");
        assertThat(table.inputsOf(view.query(), column -> false))
                .extracting(TableColumn::name)
                .containsExactly(name);

        var doctor = new Doctor(db);
        doctor.examine(List.of()).forEach(doctor::fix);
        assertThat(doctor.examine(List.of())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INSERT INTO t VALUES (1)                                             | false
            OPTIMIZE TABLE t                                                     | false
            ALTER TABLE t ADD COLUMN more UInt8                                  | true
            EXCHANGE TABLES t AND twin                                           | true
            CREATE OR REPLACE TABLE d AS twin                                    | true
            ALTER TABLE d MODIFY SETTING non_replicated_deduplication_window = 5 | true
            ALTER TABLE v MODIFY QUERY SELECT id + 1 AS id FROM t                | true
            RENAME TABLE v TO w                                                  | true
            DROP VIEW v                                                          | true
            """)
    void aDescriptionChangesWithWhatInsertsDependOn(String statement, boolean changes) {
        run(
                "CREATE TABLE t (id UInt64)" + PLAIN,
                "CREATE TABLE twin AS t",
                "CREATE TABLE d AS t",
                "CREATE MATERIALIZED VIEW v TO d AS SELECT id FROM t");
        Table before = describe("t");
        run(statement);
        assertThat(describe("t").equals(before)).isEqualTo(!changes);
    }

    @Test
    void aProfileCannotCutADescriptionShort() {
        run("CREATE TABLE t (a UInt8, b UInt8, c UInt8)" + PLAIN);
        try (Session session = db.session()) {
            session.execute("SET limit = 1, offset = 1, use_query_cache = 1");
            assertThat(new Catalog().describe(session, TableName.parse("t"))).isEqualTo(describe("t"));
        }
    }

    @Test
    void aUserWhoMayOnlyInsertSeesThatAViewIsThere(@TempDir Path dir) {
        try (var engine = Engine.builder(dir)
                        .timeZone("Asia/Tokyo")
                        .user("writer", "pw", "GRANT INSERT ON default.t")
                        .start();
                var owner = ClickHouse.connect(engine.url());
                var writer = ClickHouse.connect("clickhouse://writer:pw@127.0.0.1:" + engine.port() + "/default")) {
            owner.execute("CREATE TABLE t (id UInt64, at DateTime DEFAULT now())" + PLAIN
                    + " SETTINGS non_replicated_deduplication_window = 7");
            owner.execute("CREATE TABLE d (id UInt64)" + PLAIN);
            owner.execute("CREATE MATERIALIZED VIEW v TO d AS SELECT id FROM t");

            Table table = new Catalog().describe(writer, TableName.parse("t"));
            assertThat(table.window()).isEqualTo(7);
            assertThat(table.serverZone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
            assertThat(table.columns()).extracting(TableColumn::varies).containsExactly(false, true);
            assertThat(table.views()).containsExactly(new View(new TableName("default", "v"), "", "", true, null));
            assertThat(Doctor.examine(table))
                    .anyMatch(finding -> finding.problem().contains("cannot see the view"));
            assertThatThrownBy(() -> new Catalog().describe(writer, TableName.parse("d")))
                    .isInstanceOf(UnknownTableException.class);
        }
    }
}
