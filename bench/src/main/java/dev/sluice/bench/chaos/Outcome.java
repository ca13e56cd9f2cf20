package dev.sluice.bench.chaos;

import dev.sluice.app.demo.Audit;

/**
 * What a run left in ClickHouse.
 *
 * @param wrongMonths the months in which the rollup differs from its source, and is not reported as unverified
 */
public record Outcome(Audit audit, long wrongMonths) {
    public boolean passed() {
        return audit.tableAddsUp() && wrongMonths == 0;
    }
}
