package dev.sluice.pipeline;

import dev.sluice.pipeline.Attempt.Origin;
import dev.sluice.tables.Cluster.Activity;
import dev.sluice.tables.Placement;
import dev.sluice.tables.Replicas.Replica;
import java.util.List;
import java.util.Optional;

/**
 * What the servers of a cluster that answer say about a try that went to another server than the connected one. A time
 * limit does not show that the try is over, since a server that stalls can commit long after it.
 *
 * @param activity which servers work for the try's inserts
 * @param rows the replicas of the table; none for a Distributed one
 * @param letters the replicas of the dead letters
 */
record Takeover(List<Activity> activity, List<Replica> rows, List<Replica> letters) {
    /** Whether the try's server will store no more of it, and the server at {@code here} can come to see all that it did. */
    boolean isSafe(Origin origin, Placement here) {
        // A server of another shard has a table of the same name, with other rows.
        if (origin.table() != Hashes.of(here.storage())) return false;
        Optional<String> ourLetters = letters.stream()
                .filter(replica -> replica.server().equals(here.server()))
                .map(Replica::path)
                .findFirst();
        if (ourLetters.isEmpty()) return false;
        Optional<Activity> writer =
                activity.stream().filter(server -> origin.isAt(server.server())).findFirst();
        if (writer.isEmpty()) return wasDropped(origin, here);
        return !writer.get().running()
                && letters.stream()
                        .anyMatch(replica ->
                                origin.isAt(replica.server()) && replica.path().equals(ourLetters.get()))
                && (here.sharding() != null
                        || rows.stream().anyMatch(replica -> origin.isAt(replica.server()) && replica.settled()));
    }

    /** A replica that Keeper no longer knows cannot commit. It is shown to be none by all the others answering. */
    private boolean wasDropped(Origin origin, Placement here) {
        List<Replica> fellows = rows.stream()
                .filter(replica -> replica.path().equals(here.storage()))
                .toList();
        long answering = fellows.stream().map(Replica::name).distinct().count();
        return answering > 0
                && fellows.stream()
                        .allMatch(replica ->
                                replica.settled() && replica.total() == answering && !origin.isAt(replica.server()));
    }
}
