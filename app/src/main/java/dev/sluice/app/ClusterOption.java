package dev.sluice.app;

import dev.sluice.client.ClickHouse;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.Doctor;
import picocli.CommandLine.Option;

/** Where the statements of {@code --fix} run. */
final class ClusterOption {
    @Option(names = "--cluster", paramLabel = "NAME", description = "Run the statements of --fix ON CLUSTER NAME.")
    String name = "";

    Doctor doctor(ClickHouse db) {
        return new Doctor(db, name.isEmpty() ? null : new Cluster(name));
    }
}
