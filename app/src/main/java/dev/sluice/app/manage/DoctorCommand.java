package dev.sluice.app.manage;

import dev.sluice.app.cli.ChangeOptions;
import dev.sluice.app.cli.FindingReport;
import dev.sluice.app.cli.Mending;
import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Status;
import dev.sluice.app.config.Values;
import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Check;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Finding.Severity;
import dev.sluice.tables.doctor.Checkup;
import dev.sluice.tables.doctor.Comparison;
import dev.sluice.tables.doctor.RequiredGrants;
import dev.sluice.tables.review.SqlReview;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Check tables, their writers and the server. The status is 1 if rows can be lost or doubled, or a statement would be refused.")
public final class DoctorCommand implements Callable<Integer> {
    private static final long MAX_SQL_BYTES = 1 << 20;

    @Parameters(paramLabel = "TABLE", description = "Default: all MergeTree and Distributed tables of the database.")
    List<String> tables = new ArrayList<>();

    @Option(
            names = "--fix",
            description = "Run the statements that make retries safe, or those of the checks in --only.")
    boolean fix;

    @Option(names = "--only", paramLabel = "CHECK", split = ",", description = "Make only these checks.")
    List<String> only = new ArrayList<>();

    @Option(names = "--skip", paramLabel = "CHECK", split = ",", description = "Leave these checks out.")
    List<String> skip = new ArrayList<>();

    @Option(names = "--strict", description = "Let a warning, or a check that could not be made, give status 1 too.")
    boolean strict;

    @Option(names = "--json", description = "Print the findings as a JSON array.")
    boolean json;

    @Option(
            names = "--sql",
            paramLabel = "FILE",
            description = "Instead, find the statements that would fail or mislead in production. None is run.")
    List<Path> scripts = new ArrayList<>();

    @Option(
            names = "--compare",
            paramLabel = "URL",
            description =
                    "Instead, show how the production server at URL differs. --sql is then judged by that server.")
    @Nullable
    String productionUrl;

    @Option(
            names = "--grants",
            arity = "0..1",
            fallbackValue = "sluice",
            paramLabel = "USER",
            description = "Instead, print the grants that a user needs to load the tables. Default: sluice.")
    @Nullable
    String grantee;

    @Mixin
    ChangeOptions changeOptions = new ChangeOptions();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Override
    public Integer call() throws IOException {
        List<TableName> names = tables.stream().map(TableName::parse).toList();
        Set<Check> checks = only.isEmpty() ? EnumSet.allOf(Check.class) : checks("--only", only);
        checks.removeAll(checks("--skip", skip));
        boolean live = scripts.isEmpty() && productionUrl == null;
        boolean mending = fix || changeOptions.dryRun;
        if (grantee != null ? !live || mending || json : !live && mending)
            throw new IllegalArgumentException(
                    "--fix and --dry-run go with neither --sql nor --compare, and --grants stands alone");
        if (json && changeOptions.dryRun)
            throw new IllegalArgumentException("--json has the statements without --dry-run");
        try (Server server = serverOptions.open()) {
            Changes changes = changeOptions.changes(server.db());
            if (grantee != null) return printGrants(server.db(), names, grantee);
            if (!live) return report(examineForProduction(changes, names, checks), "Nothing was found.");
            if (mending) mend(changes, names, checks);
            var checkup = new Checkup(changes, checks);
            List<Finding> findings = new ArrayList<>(checkup.examine(names));
            findings.addAll(checkup.examineStateFolder(serverOptions.state()));
            if (changeOptions.dryRun) return status(findings);
            return report(
                    findings,
                    checks.contains(Check.RETRY) ? "Inserts are safe to retry." : "Nothing unsafe was found.");
        }
    }

    private static Set<Check> checks(String option, List<String> names) {
        Set<Check> checks = EnumSet.noneOf(Check.class);
        names.forEach(name -> checks.add(Values.at(option, () -> Values.choice(name, Check.class))));
        return checks;
    }

    private void mend(Changes changes, List<TableName> names, Set<Check> checks) {
        Set<Check> mended = EnumSet.copyOf(checks);
        if (only.isEmpty()) mended.retainAll(Set.of(Check.RETRY));
        for (Check check : mended) {
            if (!check.hasRunnableFixes())
                throw new IllegalArgumentException(
                        "--fix does not mend " + check + "; read its finding, and do that yourself");
        }
        var doctor = new Doctor(changes);
        for (Finding finding : new Checkup(changes, mended).examine(names)) {
            if (changes.isDryRun()) doctor.fix(finding);
            else Mending.mend(doctor, finding, json ? System.err : System.out);
        }
    }

    private List<Finding> examineForProduction(Changes development, List<TableName> names, Set<Check> checks)
            throws IOException {
        List<Finding> findings = new ArrayList<>();
        try (ClickHouse production = productionUrl == null ? null : ClickHouse.connect(productionUrl)) {
            SqlReview review =
                    production == null ? SqlReview.likeButReplicated(development.db()) : SqlReview.against(production);
            for (Path script : scripts) findings.addAll(review.examine(script.toString(), read(script)));
            if (production != null) findings.addAll(new Comparison(development, production).examine(names));
        }
        findings.removeIf(finding -> !checks.contains(finding.check()));
        return findings;
    }

    private static String read(Path script) throws IOException {
        if (Files.isDirectory(script) || Files.size(script) > MAX_SQL_BYTES)
            throw new IOException(script + ": --sql takes a file of up to 1 MiB");
        try {
            return Files.readString(script);
        } catch (CharacterCodingException e) {
            throw new IOException(script + " is not in UTF-8", e);
        }
    }

    private static int printGrants(ClickHouse db, List<TableName> names, String user) {
        String to = " TO " + Sql.identifier(user) + ";";
        RequiredGrants.toLoad(db, names).forEach(grant -> System.out.println(grant + to));
        System.out.println("\n-- To run sluice dead-letters replay or drop as this user too:");
        RequiredGrants.toTakeDeadLetters(db).forEach(grant -> System.out.println("-- " + grant + to));
        System.out.println("\n-- To run sluice doctor as this user too:");
        RequiredGrants.toExamine().forEach(grant -> System.out.println("-- " + grant + to));
        return Status.DONE;
    }

    private int report(List<Finding> findings, String verdict) throws IOException {
        if (json) {
            FindingReport.printJson(findings, System.out);
            return status(findings);
        }
        findings.forEach(finding -> FindingReport.print(finding, System.out));
        boolean live = scripts.isEmpty() && productionUrl == null;
        if (findings.stream()
                .anyMatch(finding ->
                        finding.check() == Check.RETRY && !finding.fix().isEmpty()))
            System.out.println("Add --fix to run the statements for [retry].");
        else if (live
                ? findings.stream().noneMatch(finding -> finding.severity() == Severity.UNSAFE)
                : findings.isEmpty()) System.out.println(verdict);
        return status(findings);
    }

    private int status(List<Finding> findings) {
        boolean failed = findings.stream()
                .anyMatch(finding -> strict || finding.severity().compareTo(Severity.ERROR) <= 0);
        return failed ? Status.FAILED : Status.DONE;
    }
}
