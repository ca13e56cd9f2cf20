package dev.sluice.gateway.delivery;

import dev.sluice.client.ClickHouse;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.letters.Origin;
import java.util.TreeMap;

/** How the dead letters of a sender's inserts are delivered again: as the gateway would, with that sender's rights. */
public final class SenderLetters {
    private final Route route;

    public SenderLetters(Origin origin) {
        route = Route.ofQueueName(origin.route());
    }

    /** Tells these letters from the sender's others for the same table. */
    public String group() {
        return route.format()
                + (route.columns().isEmpty() ? "" : " (" + String.join(", ", route.columns()) + ")")
                + (route.settings().isEmpty() ? "" : " with " + new TreeMap<>(route.settings()));
    }

    public String user() {
        return route.user();
    }

    /**
     * The pipeline for these letters.
     *
     * @param own Sluice's account
     * @param sender a client that logs in as {@link #user}
     */
    public Pipeline.Builder pipeline(ClickHouse own, ClickHouse sender) {
        return route.pipeline(own, () -> sender, rows -> message -> {});
    }
}
