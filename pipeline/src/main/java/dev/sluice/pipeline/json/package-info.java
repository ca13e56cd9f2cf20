/**
 * JSON as bytes: {@link dev.sluice.pipeline.json.MessageSplitter} finds the messages in a stream, and
 * {@link dev.sluice.pipeline.json.JsonScanner} reads one in place. Neither knows of tables.
 */
@NullMarked
package dev.sluice.pipeline.json;

import org.jspecify.annotations.NullMarked;
