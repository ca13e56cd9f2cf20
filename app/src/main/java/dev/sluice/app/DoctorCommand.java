package dev.sluice.app;

import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Finding;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Check that inserts into tables, and into their views' targets, are safe to retry. The status is 1 if not.")
final class DoctorCommand implements Callable<Integer> {
    @Parameters(paramLabel = "TABLE", description = "Default: all MergeTree and Distributed tables of the database.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--fix", description = "Run the statements that mend them.")
    boolean fix;

    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Override
    public Integer call() throws IOException {
        List<TableName> names = tables.stream().map(TableName::parse).toList();
        try (Server server = serverOptions.open()) {
            Doctor doctor = cluster.doctor(server.db());
            if (fix) mend(doctor, names, System.out);
            List<Finding> findings = doctor.examine(names);
            for (Finding finding : findings) print(finding, "unsafe", System.out);
            if (findings.isEmpty()) System.out.println("Inserts are safe to retry.");
            else if (findings.stream().anyMatch(finding -> !finding.fix().isEmpty()))
                System.out.println("Add --fix to run these statements.");
            return findings.isEmpty() ? Status.DONE : Status.FAILED;
        }
    }

    /** Mends what can be mended, and says what changed. */
    static void mend(Doctor doctor, List<TableName> names, PrintStream out) {
        for (Finding finding : doctor.examine(names)) {
            if (finding.fix().isEmpty()) continue;
            doctor.fix(finding);
            print(finding, "fixed", out);
        }
    }

    private static void print(Finding finding, String state, PrintStream out) {
        out.println(state + ": " + finding.table() + ": " + finding.problem());
        finding.fix().forEach(statement -> out.println("  " + statement + ";"));
        if (!finding.sideEffects().isEmpty()) out.println("  Side effects: " + finding.sideEffects() + ".");
    }
}
