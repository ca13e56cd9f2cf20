package dev.sluice.app.cli;

import dev.sluice.client.ClickHouse;
import dev.sluice.tables.Changes;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that changes tables. */
public final class ChangeOptions {
    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Option(names = "--dry-run", description = "Print the SQL, and change nothing.")
    public boolean dryRun;

    public Changes changes(ClickHouse db) {
        Changes changes = cluster.changes(db);
        return dryRun ? changes.dryRun(statement -> System.out.println(statement + ";")) : changes;
    }
}
