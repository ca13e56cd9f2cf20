/**
 * JSON as bytes: {@link dev.sluice.pipeline.json.MessageSplitter} finds the messages in a stream, and
 * {@link dev.sluice.pipeline.json.JsonScanner} reads one in place. A {@link dev.sluice.pipeline.json.Tape} lets values of a
 * binary format be read in the same way. Nothing here knows of tables.
 */
@NullMarked
package dev.sluice.pipeline.json;

import org.jspecify.annotations.NullMarked;
