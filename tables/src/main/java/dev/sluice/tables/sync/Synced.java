package dev.sluice.tables.sync;

/**
 * What one sync did.
 *
 * @param sent the rows that were read from the rollup
 * @param written those of them that were new to PostgreSQL, or had changed
 * @param deleted the rows that the rollup no longer has
 */
public record Synced(long sent, long written, long deleted) {
    static final Synced NOTHING = new Synced(0, 0, 0);
}
