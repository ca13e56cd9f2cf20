/**
 * Rollups: totals of a table that ClickHouse keeps up to date. Declare one as a {@link dev.sluice.tables.rollup.Rollup};
 * create, check and rebuild it with {@link dev.sluice.tables.rollup.Rollups}.
 *
 * <p>A rollup's table is partitioned as its source is. So one partition can be compared and replaced alone, and the two
 * deduplication windows forget an insert at the same time.
 */
@NullMarked
package dev.sluice.tables.rollup;

import org.jspecify.annotations.NullMarked;
