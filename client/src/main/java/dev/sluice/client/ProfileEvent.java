package dev.sluice.client;

import java.time.Instant;

/**
 * A reading of one of the server's counters for a statement.
 *
 * @param time when it was read, to the second
 * @param host the server that read it, which in a distributed query may be another
 * @param threadId the thread that it is about, or 0 for the whole statement
 * @param name as in {@code system.events}, such as {@code SelectedRows}
 * @param value what to add to the earlier readings, unless this is a gauge
 * @param gauge whether the value is a level, such as the memory in use, that replaces the earlier ones
 */
public record ProfileEvent(Instant time, String host, long threadId, String name, long value, boolean gauge) {}
