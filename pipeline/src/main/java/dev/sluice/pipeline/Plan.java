package dev.sluice.pipeline;

import java.util.List;
import java.util.Set;

/**
 * The next try at a shipment.
 *
 * @param verdicts the dead letters that are not stored yet
 * @param skipped the table partitions that a repair leaves alone
 */
record Plan(Attempt attempt, Batch batch, List<Verdict> verdicts, Set<Long> skipped) {
    boolean sendsRows() {
        return attempt.kind() != Attempt.Kind.SET_ASIDE && batch.rows().size() > 0;
    }
}
