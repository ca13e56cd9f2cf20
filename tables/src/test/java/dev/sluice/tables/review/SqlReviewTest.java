package dev.sluice.tables.review;

import static dev.sluice.tables.Finding.Severity.ERROR;
import static dev.sluice.tables.Finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sluice.tables.Finding;
import dev.sluice.tables.ServerFixture;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqlReviewTest extends ServerFixture {
    private static final String TABLE = "CREATE TABLE t (id UInt64, at DateTime, note String)" + PLAIN;

    private List<Finding> review(String script) {
        return SqlReview.likeButReplicated(db).examine("f", script);
    }

    @Test
    void readsAFileAsPeopleWriteItAndRunsNothing() {
        run(TABLE, "INSERT INTO t (id) VALUES (1)");
        String script = "\uFEFF" + """
                -- A comment; with now() in it
                INSERT INTO t VALUES (2, now(), ';');;
                ALTER TABLE t
                    UPDATE at = now() WHERE id = ? AND (id > 1 ? 1 : 0) AND note = {note:String};
                ALTER TABLE t ADD COLUMN later DateTime DEFAULT now();
                DROP TABLE IF EXISTS gone PARALLEL WITH TRUNCATE TABLE t;
                SELEKT 1;
                OPTIMIZE TABLE t; optimize table t final;
                SET allow_nondeterministic_mutations = 1;
                DELETE FROM t WHERE rand() > 5""".replace("\n", "\r\n");
        List<Finding> findings = review(script);
        assertThat(findings)
                .extracting(Finding::subject, Finding::severity)
                .containsExactly(
                        tuple("f:3", ERROR), tuple("f:7", ERROR), tuple("f:8", WARNING), tuple("f:10", WARNING));
        assertThat(review(findings.getFirst().fix().getFirst())).isEmpty();
        assertThat(db.query("SELECT id FROM t").list(Long.class)).containsExactly(1L);
        assertThat(describe("t").columns()).hasSize(3);
    }

    @Test
    void nothingHidesTheRestOfAFileUnnoticed() {
        run(TABLE);
        for (String start : List.of("INSERT INTO t VALUES (1, 0, 'it's');", "/* a comment", "SELECT 1; /*")) {
            assertThat(review(start + "\nDELETE FROM t WHERE at < now();"))
                    .singleElement()
                    .matches(finding ->
                            finding.severity() == ERROR && finding.problem().contains("never closed"));
        }
        assertThat(review("INSERT INTO t FORMAT CSV\n1,0,a\n\nDELETE FROM t WHERE at < now();"))
                .singleElement()
                .matches(finding -> finding.problem().contains("not checked"));
        assertThat(review("-- a comment\rDELETE FROM t WHERE at < now() -- it's the end"))
                .extracting(Finding::subject)
                .containsExactly("f:2");
    }

    @Test
    void aLightweightUpdateNeedsItsTableSettings() {
        run(TABLE);
        String update = "UPDATE t SET at = now() WHERE id = 1";
        assertThatThrownBy(() -> run(update)).hasMessageContaining("Lightweight updates are not supported");
        String fix = review(update).getFirst().fix().getFirst();
        assertThat(review(fix + ";" + update)).isEmpty();
        run(fix, update);
        assertThat(review(update)).isEmpty();
    }

    @Test
    void anAggregatingTableMustBeReadMerged() {
        run("""
                CREATE TABLE t (id UInt8, total AggregateFunction(sum, UInt64), n SimpleAggregateFunction(sum, UInt64),
                    middle AggregateFunction(quantile(0.5), UInt64)) ENGINE = AggregatingMergeTree ORDER BY id""", "SYSTEM STOP MERGES t");
        for (int i = 0; i < 2; i++)
            run("INSERT INTO t SELECT 1, sumState(toUInt64(5)), 1, quantileState(0.5)(toUInt64(5))");
        String misleading = "SELECT finalizeAggregation(total) FROM t";
        assertThat(db.query(misleading).list(Long.class)).containsExactly(5L, 5L);
        String fix = review(misleading).getFirst().fix().getFirst();
        assertThat(db.query(fix).rows().map(row -> row.getLong(1))).containsExactly(10L);
        run(review("SELECT * FROM t").getFirst().fix().getFirst());

        assertThat(review(fix + """
                        ;
                        SELECT sumMerge(total) AS total, total / 2, sum(n), quantileMerge(0.5)(x.middle) FROM t AS x;
                        SELECT finalizeAggregation(total), n FROM t FINAL;
                        SELECT sumMerge(total) FROM (SELECT total FROM t);
                        SELECT * EXCEPT (total, n, middle) FROM t;
                        INSERT INTO t SELECT * FROM t;
                        SELECT id, count() FROM t GROUP BY id""")).isEmpty();
        assertThat(review("""
                        SELECT total FROM t FINAL;
                        WITH 1 AS one SELECT id, n + one FROM t;
                        SELECT 1 UNION ALL SELECT avg(x.n) FROM t AS x""")).extracting(Finding::subject).containsExactly("f:1", "f:2", "f:3");
    }
}
