package dev.sluice.app;

import dev.sluice.client.ClickHouse;
import dev.sluice.tables.Changes;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that changes tables. */
final class ChangeOptions {
    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Option(names = "--dry-run", description = "Print the SQL, and change nothing.")
    boolean dryRun;

    Changes changes(ClickHouse db) {
        Changes changes = cluster.changes(db);
        return dryRun ? changes.dryRun(statement -> System.out.println(statement + ";")) : changes;
    }
}
