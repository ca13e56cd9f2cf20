/**
 * The checks that are too slow for each start of a pipeline, or that need more grants. Start at {@link
 * dev.sluice.tables.doctor.Checkup}.
 */
@NullMarked
package dev.sluice.tables.doctor;

import org.jspecify.annotations.NullMarked;
