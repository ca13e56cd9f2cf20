package dev.sluice.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.Insert;
import dev.sluice.client.sql.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DoctorTest extends ServerFixture {
    @Test
    void mendsATableThatStoresARetryTwice() {
        run("CREATE TABLE t (id UInt64)" + PLAIN);
        insertAndRetry(1);
        assertThat(rows("t", 1)).isEqualTo(2);
        assertThat(examine("t"))
                .satisfiesExactly(
                        finding -> assertThat(finding.problem()).contains("no marker"),
                        finding -> assertThat(finding.problem()).contains("no deduplication window"))
                .noneMatch(finding -> finding.sideEffects().isEmpty());

        mend("t");
        insertAndRetry(2);
        assertThat(rows("t", 2)).isOne();
        assertThat(examine("t")).isEmpty();
    }

    @Test
    void theMarkerIsHiddenAndNamesTheBatch() {
        run("CREATE TABLE t (id UInt64)" + PLAIN, "INSERT INTO t VALUES (1)");
        mend("t");
        run("INSERT INTO t VALUES (2)");
        insertAndRetry(Long.MAX_VALUE);
        run("OPTIMIZE TABLE t FINAL");
        assertThat(db.query("SELECT " + Marker.COLUMN + " FROM t ORDER BY id").list(Long.class))
                .containsExactly(0L, 0L, Long.MAX_VALUE);
        assertThat(db.query("SELECT * FROM t ORDER BY id").list(Long.class)).containsExactly(1L, 2L, Long.MAX_VALUE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Null", "MergeTree ORDER BY id"})
    void mendsEveryTargetThatAViewFeedsTwice(String engine) {
        run(
                "CREATE TABLE t (id UInt64) ENGINE = " + engine,
                "CREATE TABLE d (id UInt64)" + PLAIN,
                "CREATE MATERIALIZED VIEW direct TO d AS SELECT * FROM t",
                "CREATE MATERIALIZED VIEW chained" + PLAIN + " AS SELECT id FROM d");
        insertAndRetry(1);
        assertThat(List.of(rows("d", 1), rows("chained", 1))).containsOnly(2L);
        assertThat(examine())
                .isEqualTo(examine("t"))
                .filteredOn(finding -> finding.problem().contains("through the view"))
                .hasSize(2);

        mend();
        insertAndRetry(2);
        assertThat(List.of(rows("d", 2), rows("chained", 2))).containsOnly(1L);
        assertThat(examine()).isEmpty();
        assertThat(describe("d").hasMarker()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "MergeTree, true",
        "ReplacingMergeTree, true",
        "SummingMergeTree, false",
        "AggregatingMergeTree, false",
        "CollapsingMergeTree(sign), false"
    })
    void addsAMarkerOnlyWhereMergesKeepIt(String engine, boolean marked) {
        run("CREATE TABLE t (id UInt64, sign Int8) ENGINE = " + engine + " ORDER BY (id, sign)");
        mend("t");
        Table table = describe("t");
        assertThat(table.columns()).hasSize(marked ? 3 : 2);
        assertThat(table.hasMarker()).isEqualTo(marked);
        assertThat(table.window()).isPositive();
        assertThat(examine("t")).isEmpty();
    }

    @Test
    void aFixCanRunAgainAndKeepsMarkersAndTokens() {
        run("CREATE TABLE t (id UInt64)" + PLAIN);
        List<Finding> findings = examine("t");
        findings.forEach(new Doctor(db)::fix);
        Table mended = describe("t");
        String token = Marker.freshToken(5);
        insert(5, token);

        findings.forEach(new Doctor(db)::fix);
        insert(5, token);
        assertThat(describe("t")).isEqualTo(mended);
        assertThat(db.query("SELECT " + Marker.COLUMN + " FROM t").list(Long.class))
                .containsExactly(5L);
    }

    @Test
    void keepsAWindowThatTheOwnerChose() {
        run("CREATE TABLE t (id UInt64)" + PLAIN + " SETTINGS non_replicated_deduplication_window = 7");
        mend("t");
        assertThat(describe("t").window()).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UInt64",
                "UInt64 MATERIALIZED 1",
                "UInt32 MATERIALIZED toUInt64OrZero(extract(getSetting('insert_deduplication_token'), '^sluice-([0-9]+)'))"
            })
    void doesNotTakeAnotherColumnForTheMarker(String definition) {
        run("CREATE TABLE t (id UInt64, " + Marker.COLUMN + " " + definition + ")" + PLAIN);
        mend("t");
        assertThat(describe("t").hasMarker()).isFalse();
        assertThat(examine("t"))
                .singleElement()
                .matches(finding -> finding.problem().contains("not Sluice's marker"));
    }

    @Test
    void hasNoFixForAnEngineThatCannotDeduplicate() {
        run("CREATE TABLE t (id UInt64) ENGINE = Log");
        assertThat(examine("t"))
                .singleElement()
                .matches(finding -> finding.fix().isEmpty() && finding.problem().contains("Log engine"));
    }

    @Test
    void leavesSluicesOwnTablesOut() {
        run("CREATE TABLE t (id UInt64)" + PLAIN, "CREATE TABLE sluice_dead_letters AS t");
        assertThat(examine())
                .extracting(Finding::subject)
                .containsOnly(describe("t").name().toString());
    }

    private List<Finding> examine(String... tables) {
        return new Doctor(db).examine(Stream.of(tables).map(TableName::parse).toList());
    }

    private void mend(String... tables) {
        examine(tables).forEach(new Doctor(db)::fix);
    }

    private void insertAndRetry(long id) {
        String token = Marker.freshToken(id);
        insert(id, token);
        insert(id, token);
    }

    private void insert(long id, String token) {
        try (Insert insert = db.query("INSERT INTO t VALUES")
                .setting("insert_deduplication_token", token)
                .openInsert()) {
            insert.sample().append(id);
            insert.send(insert.sample());
            insert.finish();
        }
    }

    private long rows(String table, long id) {
        return db.query("SELECT count() FROM " + table + " WHERE id = " + id).one(Long.class);
    }
}
