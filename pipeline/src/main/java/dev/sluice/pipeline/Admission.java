package dev.sluice.pipeline;

import dev.sluice.tables.Doctor;
import dev.sluice.tables.Sharding;
import dev.sluice.tables.Table;
import java.util.Optional;

/** Which tables a pipeline will write to. */
final class Admission {
    private Admission() {}

    /** Why the guarantee cannot be kept on this table, with the way to mend it; empty if it can. */
    static Optional<String> problem(Table table, Guarantee guarantee) {
        if (guarantee != Guarantee.EXACTLY_ONCE) return Optional.empty();
        String obstacle = table.placement().obstacle();
        if (!obstacle.isEmpty())
            return Optional.of("exactly once is not possible on " + table.name() + ": " + obstacle);
        if (table.hasMarker() || table.window() > 0) return Optional.empty();
        if (table.storesNothing() && !Windows.tablesOf(table).isEmpty()) return Optional.empty();
        boolean mendable = Doctor.examine(table).stream()
                .anyMatch(finding -> !finding.fix().isEmpty());
        if (table.canHaveMarker() || (mendable && (table.isLocalMergeTree() || table.storesNothing()))) {
            Sharding sharding = table.placement().sharding();
            String fix = sharding == null
                    ? "--fix"
                    : "--fix --cluster " + sharding.cluster().name();
            return Optional.of(
                    "%1$s would store a retried batch twice; start with %2$s, or mend it now with: sluice doctor %2$s %1$s"
                            .formatted(table.name(), fix));
        }
        String engine = table.engine()
                + (table.isSharded() ? " over " + table.shards().getFirst().engine() : "");
        return Optional.of("exactly once is not supported on %s, whose engine is %s; at-least-once is"
                .formatted(table.name(), engine));
    }
}
