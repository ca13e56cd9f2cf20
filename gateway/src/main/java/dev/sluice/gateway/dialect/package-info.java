/**
 * Reads an insert in ClickHouse's HTTP dialect, from {@link dev.sluice.gateway.dialect.RequestHead} to {@link
 * dev.sluice.gateway.dialect.InsertRequest}. It never guesses: what it does not fully understand is left to ClickHouse.
 */
@org.jspecify.annotations.NullMarked
package dev.sluice.gateway.dialect;
