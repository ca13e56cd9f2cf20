package dev.sluice.app.admin;

import dev.sluice.gateway.Traffic;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.tables.Finding;
import dev.sluice.tables.doctor.Parts;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A service at one moment: the body of {@code /status.json}, and the source of the metrics. Times are milliseconds since 1970.
 *
 * @param inspected when ClickHouse was last asked about the tables
 * @param clickHouseProblem why it could not be asked
 * @param requests those in ClickHouse's dialect; empty if that is not served
 * @param refusal the last answer to one that was not taken, if it is recent
 */
record Report(
        long now,
        long started,
        @Nullable String notReadyBecause,
        LocalQueue.@Nullable Usage queue,
        @Nullable Long inspected,
        @Nullable String clickHouseProblem,
        Map<Traffic.Fate, Long> requests,
        @Nullable String refusal,
        Map<String, String> failingRollups,
        List<Entry> pipelines) {

    record Entry(
            String name,
            String table,
            Flow flow,
            List<Point> history,
            @Nullable Inspection inspection) {}

    record Point(long at, long rows, @Nullable Long lag) {}

    /**
     * What ClickHouse says of a pipeline's table.
     *
     * @param deadLetters those in their table, from any worker and any time
     * @param unverifiedViews how many batches each may lack or repeat
     * @param findings the doctor's, gravest first
     * @param problem why the table cannot be examined
     */
    record Inspection(
            @Nullable Parts parts,
            long deadLetters,
            long unsure,
            Map<String, Long> unverifiedViews,
            List<Finding> findings,
            @Nullable String problem) {}
}
