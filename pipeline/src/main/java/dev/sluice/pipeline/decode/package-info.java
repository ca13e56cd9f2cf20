/**
 * From a message to columns. A {@link dev.sluice.pipeline.decode.Decoding} fills the {@link dev.sluice.pipeline.decode.Rows}
 * of a batch, from JSON or through a function of the application's.
 *
 * <p>Types come from the table, never from the values. A value is stored exactly, or its whole message is refused.
 */
@NullMarked
package dev.sluice.pipeline.decode;

import org.jspecify.annotations.NullMarked;
