package dev.sluice.app.cli;

import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Finding;
import java.io.PrintStream;
import java.util.List;

/** What {@code --fix} does: it runs the doctor's statements, and says what changed. */
public final class Mending {
    private Mending() {}

    public static void makeRetriesSafe(Doctor doctor, List<TableName> names, PrintStream out) {
        doctor.examine(names).forEach(finding -> mend(doctor, finding, out));
    }

    public static void mend(Doctor doctor, Finding finding, PrintStream out) {
        if (finding.fix().isEmpty()) return;
        doctor.fix(finding);
        FindingReport.print(finding, "fixed", out);
    }
}
