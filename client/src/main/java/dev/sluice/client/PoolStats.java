package dev.sluice.client;

import java.util.List;

/**
 * The state of a client's pool at one moment, and its counts since the client was made.
 *
 * @param inUse the connections that are lent, or being opened
 * @param idle the open connections that wait for a statement
 * @param waiting the callers who wait for a connection
 * @param opened the connections opened
 * @param connectFailures the times that no host gave a connection
 * @param acquireTimeouts the times that a caller waited in vain
 * @param trippedHosts the hosts, as {@code host:port}, whose circuit breaker is open
 */
public record PoolStats(
        int inUse,
        int idle,
        int waiting,
        long opened,
        long connectFailures,
        long acquireTimeouts,
        List<String> trippedHosts) {}
