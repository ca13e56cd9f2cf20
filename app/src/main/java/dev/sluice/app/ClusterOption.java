package dev.sluice.app;

import dev.sluice.client.ClickHouse;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.Doctor;
import picocli.CommandLine.Option;

/** Where the statements that change tables run. */
final class ClusterOption {
    @Option(names = "--cluster", paramLabel = "NAME", description = "Change tables ON CLUSTER NAME.")
    String name = "";

    Changes changes(ClickHouse db) {
        return Changes.on(db).onCluster(name.isEmpty() ? null : new Cluster(name));
    }

    Doctor doctor(ClickHouse db) {
        return new Doctor(changes(db));
    }
}
