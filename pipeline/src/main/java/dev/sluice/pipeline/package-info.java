/**
 * Delivers the messages of a source to a table, exactly once. Start at {@link dev.sluice.pipeline.Pipeline}.
 *
 * <p>Inside, a {@code Cutter} decodes messages into a {@code Batch}, and {@code Delivery} opens, announces, sends and
 * acknowledges it. When a try's outcome is in doubt, {@code Settlement} decides what is safe to do next. Both reach
 * ClickHouse only through {@code Target}, so that a simulation can stand in for the server.
 */
@NullMarked
package dev.sluice.pipeline;

import org.jspecify.annotations.NullMarked;
