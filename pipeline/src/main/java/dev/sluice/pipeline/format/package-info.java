/**
 * Decodes messages in ClickHouse's own formats. Start at {@link dev.sluice.pipeline.format.FormatDecoding}.
 *
 * <p>Text is only split here, into rows and fields, and the server parses the values. Splitting is what keeps a message from
 * touching its neighbours, and tells how many rows it has and which of them take a default. A binary message cannot be split
 * without reading it, so its values go straight to the columns.
 */
@org.jspecify.annotations.NullMarked
package dev.sluice.pipeline.format;
