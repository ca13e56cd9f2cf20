package dev.sluice.app.admin;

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

    /** "starting" or "stopping", unless it is in between. */
    Optional<String> transition();
}
