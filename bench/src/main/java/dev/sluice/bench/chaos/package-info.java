/** Streams bets through real processes while breaking them, and then audits the table. There is one run for each source. */
@org.jspecify.annotations.NullMarked
package dev.sluice.bench.chaos;
