/** The benchmarks and the chaos run, on real processes. {@code bench/run} starts {@link dev.sluice.bench.Bench}. */
@NullMarked
package dev.sluice.bench;

import org.jspecify.annotations.NullMarked;
