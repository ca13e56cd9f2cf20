package dev.sluice.app.admin;

import dev.sluice.gateway.Traffic;
import dev.sluice.pipeline.Activity;
import dev.sluice.pipeline.state.LocalQueue;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** A service, as its monitor sees it. Any thread may ask. */
public interface Watched {
    /** By name, with the consumers of each added up. */
    Map<String, Activity> pipelines();

    /** Empty if the service has no queue. */
    Optional<LocalQueue.Usage> queueUsage() throws IOException;

    /** Empty unless it serves ClickHouse's dialect. */
    Optional<Traffic> traffic();

    /** Why the last work on a rollup failed, by its name, for those whose did. */
    Map<String, String> failingRollups();

    /** "starting" or "stopping", unless it is in between. */
    Optional<String> transition();
}
