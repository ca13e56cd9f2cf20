/**
 * Keeps a PostgreSQL table equal to a rollup. Start at {@link dev.sluice.tables.sync.PostgresSync}.
 *
 * <p>What is new is read from the block numbers of the rollup's parts, never from a clock, so a late row is as new as any.
 */
@NullMarked
package dev.sluice.tables.sync;

import org.jspecify.annotations.NullMarked;
