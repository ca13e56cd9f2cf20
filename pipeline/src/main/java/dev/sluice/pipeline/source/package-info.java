/** What a pipeline needs of the place that its messages come from. Implement {@link dev.sluice.pipeline.source.Source} to bring your own. */
@NullMarked
package dev.sluice.pipeline.source;

import org.jspecify.annotations.NullMarked;
