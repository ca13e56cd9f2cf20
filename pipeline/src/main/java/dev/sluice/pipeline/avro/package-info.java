/**
 * Avro's binary encoding. An {@link dev.sluice.pipeline.avro.AvroPlan} is a writer's schema, compiled; an
 * {@link dev.sluice.pipeline.avro.AvroReader} follows it to put a message's values on a tape. Neither knows of tables or
 * registries.
 */
@NullMarked
package dev.sluice.pipeline.avro;

import org.jspecify.annotations.NullMarked;
