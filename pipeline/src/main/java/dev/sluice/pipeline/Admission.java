package dev.sluice.pipeline;

import dev.sluice.tables.Doctor;
import dev.sluice.tables.Table;
import java.util.Optional;

/** Which tables a pipeline will write to. */
final class Admission {
    private Admission() {}

    /** Why the guarantee cannot be kept on this table, with the way to mend it; empty if it can. */
    static Optional<String> problem(Table table, Guarantee guarantee) {
        if (guarantee == Guarantee.AT_LEAST_ONCE || table.hasMarker() || table.window() > 0) return Optional.empty();
        if (table.storesNothing() && !Windows.tablesOf(table).isEmpty()) return Optional.empty();
        boolean mendable = Doctor.examine(table).stream()
                .anyMatch(finding -> !finding.fix().isEmpty());
        if (mendable && (table.isLocalMergeTree() || table.storesNothing())) {
            return Optional.of(
                    "%s would store a retried batch twice; add --fix, or mend it with: sluice doctor --fix %s"
                            .formatted(table.name(), table.name()));
        }
        return Optional.of("exactly once is not supported on %s, whose engine is %s; at-least-once is"
                .formatted(table.name(), table.engine()));
    }
}
