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
        return changes(db, name);
    }

    static Changes changes(ClickHouse db, String cluster) {
        return Changes.on(db).onCluster(cluster.isEmpty() ? null : new Cluster(cluster));
    }

    Doctor doctor(ClickHouse db) {
        return new Doctor(changes(db));
    }
}
