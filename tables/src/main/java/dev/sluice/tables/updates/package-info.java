/**
 * Changes rows of a ReplacingMergeTree by inserting new versions. Start at {@link
 * dev.sluice.tables.updates.VersionedTable}.
 */
@NullMarked
package dev.sluice.tables.updates;

import org.jspecify.annotations.NullMarked;
