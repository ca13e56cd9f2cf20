/**
 * A client for ClickHouse's native protocol. Start at {@link dev.sluice.client.ClickHouse}.
 *
 * <p>Calls block, and suit virtual threads. Failures are unchecked, under {@link dev.sluice.client.ClickHouseException};
 * a caller's mistake is an {@link java.lang.IllegalArgumentException}.
 */
@NullMarked
package dev.sluice.client;

import org.jspecify.annotations.NullMarked;
