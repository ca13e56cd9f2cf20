/**
 * The state folder: one SQLite database with one writer, which holds the local queue and the progress of file loads.
 * Start at {@link dev.sluice.pipeline.state.StateFolder}.
 */
@NullMarked
package dev.sluice.pipeline.state;

import org.jspecify.annotations.NullMarked;
