/** The client beside other Java clients. Start at {@link dev.sluice.bench.client.ClientBenchmark}. */
@NullMarked
package dev.sluice.bench.client;

import org.jspecify.annotations.NullMarked;
