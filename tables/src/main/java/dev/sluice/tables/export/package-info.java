/**
 * Has the server write partitions as Parquet, and checks the files. Start at {@link dev.sluice.tables.export.Export}.
 */
@NullMarked
package dev.sluice.tables.export;

import org.jspecify.annotations.NullMarked;
