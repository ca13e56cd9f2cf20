/**
 * Columns as reusable primitive buffers, and their Native-format bytes. Start at {@link dev.sluice.client.column.Column}.
 *
 * <p>A column belongs to one thread at a time. It refuses any value that its type cannot hold exactly, because the
 * server stores whatever bytes it is sent.
 */
@NullMarked
package dev.sluice.client.column;

import org.jspecify.annotations.NullMarked;
