package dev.sluice.tables.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.Queries;
import dev.sluice.client.proof.InsertSettings;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Check;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Finding.Severity;
import java.util.List;
import java.util.Set;

/** A database under one check. */
record Patient(Queries db, Check check) {
    List<Finding> findings() {
        return new Checkup(Changes.on(db), Set.of(check)).examine(List.of());
    }

    /** The only finding. */
    Finding has(Severity severity, String problem) {
        List<Finding> findings = findings();
        assertThat(findings)
                .singleElement()
                .matches(finding -> finding.severity() == severity && finding.check() == check);
        assertThat(findings.getFirst().problem()).contains(problem);
        return findings.getFirst();
    }

    void isWell() {
        assertThat(findings()).isEmpty();
    }

    void isCuredBy(Finding finding) {
        new Doctor(db).fix(finding);
        isWell();
    }

    /** For the statements that the embedded engine cannot run. */
    void parses(Finding finding, String part) {
        assertThat(db.query("SELECT formatQuerySingleLine({sql:String})")
                        .param("sql", finding.fix().getFirst())
                        .one(String.class))
                .contains(part);
    }

    void insert(String statement, String token) {
        db.query(statement)
                .settings(InsertSettings.of(token))
                .setting("deduplicate_insert_select", "force_enable")
                .execute();
    }

    long number(String select) {
        return db.query(select).one(Long.class);
    }
}
