/**
 * Messages in the Confluent wire format, whose schemas are in a registry. Start at
 * {@link dev.sluice.pipeline.registry.SchemaRegistry}.
 *
 * <p>Only what a registry says about a schema can make a dead letter. Any failure to ask it is a pause.
 */
@NullMarked
package dev.sluice.pipeline.registry;

import org.jspecify.annotations.NullMarked;
