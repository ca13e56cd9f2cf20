package dev.sluice.tables;

import static java.util.stream.Collectors.joining;

import dev.sluice.client.Queries;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where statements that change tables go: to one server, to a cluster, or in a dry run only to a listener. Immutable. */
public final class Changes {
    // A replica that had not made one change yet would spoil the next step.
    private static final Map<String, Object> EVERYWHERE =
            Map.of("alter_sync", 2, "distributed_ddl_output_mode", "throw");

    private final Queries db;
    private final @Nullable Cluster cluster;
    private final @Nullable Consumer<String> listener;

    private Changes(Queries db, @Nullable Cluster cluster, @Nullable Consumer<String> listener) {
        this.db = db;
        this.cluster = cluster;
        this.listener = listener;
    }

    /** Changes that run on the server that {@code db} reaches. */
    public static Changes on(Queries db) {
        return new Changes(db, null, null);
    }

    /** Changes that run {@code ON CLUSTER}, unless that is null. */
    public Changes onCluster(@Nullable Cluster where) {
        return new Changes(db, where, listener);
    }

    /** Changes that only hand their SQL to the listener. Reads still reach the server. */
    public Changes dryRun(Consumer<String> statements) {
        return new Changes(db, cluster, statements);
    }

    /** For reading. */
    public Queries db() {
        return db;
    }

    public Optional<Cluster> cluster() {
        return Optional.ofNullable(cluster);
    }

    public boolean isDryRun() {
        return listener != null;
    }

    /** The name as CREATE, ALTER and DROP take it: quoted, and followed by any {@code ON CLUSTER}. */
    public String target(TableName table) {
        return table.sql() + (cluster == null ? "" : " " + cluster.clause());
    }

    /** Runs a statement, and waits until every replica has. */
    public void run(String statement) {
        run(statement, Map.of());
    }

    /** Runs a statement with settings, which a dry run shows in a comment above it. */
    public void run(String statement, Map<String, ?> settings) {
        if (listener != null) listener.accept(comment(settings) + statement);
        else db.query(statement).settings(EVERYWHERE).settings(settings).execute();
    }

    private static String comment(Map<String, ?> settings) {
        if (settings.isEmpty()) return "";
        return new TreeMap<>(settings)
                .entrySet().stream()
                        .map(setting -> Sql.escape(setting.getKey() + " = " + setting.getValue()))
                        .collect(joining(", ", "-- with ", "\n"));
    }
}
