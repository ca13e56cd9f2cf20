/** The demo: generated bets, a worker process to kill, and an audit of what ClickHouse holds afterwards. The benchmarks use its parts too. */
@NullMarked
package dev.sluice.app.demo;

import org.jspecify.annotations.NullMarked;
