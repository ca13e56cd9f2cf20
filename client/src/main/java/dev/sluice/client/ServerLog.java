package dev.sluice.client;

import java.time.Instant;

/**
 * A line that the server logged while it ran a statement.
 *
 * @param time when it was logged
 * @param host the server that logged it, which in a distributed query may be another
 * @param queryId the query on that server
 * @param threadId the thread on that server
 * @param level how grave it is
 * @param source the logger's name
 * @param text the message
 */
public record ServerLog(
        Instant time, String host, String queryId, long threadId, Level level, String source, String text) {
    /** The levels that {@code send_logs_level} knows, the gravest first. */
    public enum Level {
        /** The server cannot go on. */
        FATAL,
        /** The statement, or a part of it, failed. */
        ERROR,
        /** Something may be wrong. */
        WARNING,
        /** Ordinary events. */
        INFORMATION,
        /** The steps of a statement. */
        DEBUG,
        /** Every detail. */
        TRACE
    }
}
