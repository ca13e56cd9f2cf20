package dev.sluice.app.cli;

import dev.sluice.client.ClickHouse;
import dev.sluice.tables.Changes;
import dev.sluice.tables.Cluster;
import dev.sluice.tables.Doctor;
import picocli.CommandLine.Option;

/** Where the statements that change tables run. */
public final class ClusterOption {
    @Option(names = "--cluster", paramLabel = "NAME", description = "Change tables ON CLUSTER NAME.")
    public String name = "";

    public Changes changes(ClickHouse db) {
        return changes(db, name);
    }

    public static Changes changes(ClickHouse db, String cluster) {
        return Changes.on(db).onCluster(cluster.isEmpty() ? null : new Cluster(cluster));
    }

    public Doctor doctor(ClickHouse db) {
        return new Doctor(changes(db));
    }
}
