package dev.sluice.gateway.delivery;

import dev.sluice.client.sql.TableName;
import org.jspecify.annotations.Nullable;

/**
 * An open group of requests that share batches, as it is now.
 *
 * @param queue its name in the local queue's backlog
 * @param pausedBecause why it is waiting, or null if it is not
 */
public record Group(
        String user,
        TableName table,
        String format,
        String queue,
        Delivered delivered,
        @Nullable String pausedBecause) {}
