/** A long run of many pipelines under a light load, to find what leaks. Start at {@link dev.sluice.bench.soak.Soak}. */
@org.jspecify.annotations.NullMarked
package dev.sluice.bench.soak;
