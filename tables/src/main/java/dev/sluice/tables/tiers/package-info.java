/**
 * Moves parts from hot to warm and cold storage as they age. {@link dev.sluice.tables.tiers.StoragePolicy} is what the
 * server needs, and {@link dev.sluice.tables.tiers.Tiers} puts a table on it.
 */
@NullMarked
package dev.sluice.tables.tiers;

import org.jspecify.annotations.NullMarked;
