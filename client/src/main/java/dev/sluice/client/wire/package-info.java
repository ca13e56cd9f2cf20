/**
 * Bytes on the wire: integers, strings and checksummed compression frames. Not part of the API.
 *
 * <p>After a failed read the stream's position is unknown, so the caller must close the connection.
 */
@NullMarked
package dev.sluice.client.wire;

import org.jspecify.annotations.NullMarked;
