package dev.sluice.tables.doctor;

import dev.sluice.client.sql.TableName;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Check;
import dev.sluice.tables.Doctor;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Finding.Severity;
import dev.sluice.tables.Grants;
import dev.sluice.tables.Table;
import dev.sluice.tables.TableSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Every check of a live server. It changes nothing; {@link Doctor#fix} runs a finding's statements. */
public final class Checkup {
    private final Changes changes;
    private final Set<Check> checks;

    /** All checks. The fixes are written for wherever {@code changes} sends them. */
    public Checkup(Changes changes) {
        this(changes, EnumSet.allOf(Check.class));
    }

    /** Only these checks. */
    public Checkup(Changes changes, Set<Check> checks) {
        this.changes = changes;
        this.checks = Set.copyOf(checks);
    }

    /**
     * The findings for the named tables, or for those of the current database, with their shards and their views' targets.
     * The gravest come first.
     */
    public List<Finding> examine(List<TableName> names) {
        var doctor = new Doctor(changes);
        List<Table> tables = doctor.tables(names);
        List<Store> stores = tables.stream()
                .flatMap(table -> Store.reachedFrom(table, changes).stream())
                .toList();
        var settings = new TableSettings(changes.db());
        User user = User.of(changes.db());
        var writers = new WriterChecks(
                changes,
                user,
                Stream.concat(tables.stream(), stores.stream().map(Store::table))
                        .map(Table::name)
                        .toList());

        List<Finding> findings = new ArrayList<>();
        findings.addAll(
                each(Check.RETRY, tables, table -> isLeftToShardingKey(table) ? List.of() : doctor.findings(table)));
        findings.addAll(each(Check.SHARDING_KEY, tables, table -> RetryChecks.shardingKey(table, changes)));
        findings.addAll(each(Check.WINDOW, stores, store -> RetryChecks.window(store, settings)));
        findings.addAll(each(Check.PARTITION_CLOCK, stores, RetryChecks::partitionClock));
        findings.addAll(each(Check.FSYNC, stores, store -> RetryChecks.fsync(store, settings)));
        findings.addAll(each(Check.QUORUM, stores, store -> RetryChecks.quorum(store, user)));
        findings.addAll(each(Check.PARTS, stores, store -> PartChecks.parts(store, settings, user)));
        findings.addAll(each(Check.PARTITIONS, stores, PartChecks::partitions));
        findings.addAll(each(Check.MUTATIONS, stores, PartChecks::mutations));
        findings.addAll(once(Check.TINY_INSERTS, writers::tinyInserts));
        findings.addAll(once(Check.ASYNC_WAIT, writers::asyncWait));
        findings.addAll(once(Check.ASYNC_FAILURES, writers::asyncFailures));
        findings.addAll(once(Check.BUFFER, writers::buffers));
        return findings.stream()
                .distinct()
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
    }

    /** The findings for a state folder on this machine; none if there is no such folder. */
    public List<Finding> examineStateFolder(Path folder) {
        return once(Check.STATE_FOLDER, () -> StateFolderCheck.examine(changes.db(), folder));
    }

    private boolean isLeftToShardingKey(Table table) {
        return checks.contains(Check.SHARDING_KEY) && RetryChecks.hasRandomKey(table);
    }

    private <T> List<Finding> each(Check check, List<T> subjects, Function<T, List<Finding>> examination) {
        return once(
                check,
                () -> subjects.stream()
                        .flatMap(subject -> examination.apply(subject).stream())
                        .toList());
    }

    private List<Finding> once(Check check, Supplier<List<Finding>> examination) {
        if (!checks.contains(check)) return List.of();
        return Grants.ifAllowed(examination)
                .orElseGet(() -> List.of(check.found(
                        Severity.NOTE,
                        check,
                        "not checked, for lack of a grant; sluice doctor --grants lists the doctor's")));
    }
}
