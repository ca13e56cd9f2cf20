package dev.sluice.client.proof;

import dev.sluice.client.Query;
import dev.sluice.client.ServerException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Asks a server what became of an insert. Only the server that took the insert knows. */
public final class Evidence {
    /** The error for a query id that is in use. */
    public static final int QUERY_ID_RUNNING = 216;
    /** The log is not kept, or this user may not read it. */
    private static final Set<Integer> NO_SUCH_LOG = Set.of(36, 60, 497);

    private static final int SYNTAX_ERROR = 62;
    private static final Duration SECOND_LOOK = Duration.ofMillis(200);

    // Tries that broke before they sent rows may share the id.
    private static final String ENTRIES = """
            SELECT type != 'QueryStart' AS ended, exception_code, exception, written_rows FROM system.query_log
            WHERE event_date >= toDate({since:DateTime}) - 1 AND query_id = {id:String} AND query_kind = 'Insert'
                AND ({comment:String} = '' OR log_comment = {comment:String})
            ORDER BY written_rows DESC""";

    private record Logged(boolean ended, int exceptionCode, String exception, long writtenRows) {}

    private final Function<String, Query> server;

    /** Asks through {@code server}, which prepares each statement. */
    public Evidence(Function<String, Query> server) {
        this.server = server;
    }

    /** Whether a statement with this id still runs. An insert can commit long after its client has gone. */
    public boolean isRunning(String queryId) {
        try {
            // This needs no grant, unlike system.processes.
            server.apply("SELECT 1")
                    .id(queryId)
                    .setting("replace_running_query", 0)
                    .setting("log_queries", 0)
                    .execute();
            return false;
        } catch (ServerException e) {
            if (e.code() != QUERY_ID_RUNNING) throw e;
            return true;
        }
    }

    /** How the query log says that an insert of one block ended, which began after {@code since}. Silence proves nothing. */
    public Optional<Ending> loggedEnding(String queryId, Instant since) {
        return loggedEnding(queryId, "", since);
    }

    /** The same, for an id that other inserts share. This one has a {@code log_comment} of its own. */
    public Optional<Ending> loggedEnding(String queryId, String comment, Instant since) {
        try {
            boolean flushed = flushLog();
            List<Logged> entries = entries(queryId, comment, since);
            // The server queues the last entry at about the moment that it frees the id.
            if (flushed && !entries.isEmpty() && entries.stream().noneMatch(Logged::ended)) {
                LockSupport.parkNanos(SECOND_LOOK.toNanos());
                flushLog();
                entries = entries(queryId, comment, since);
            }
            return entries.stream().filter(Logged::ended).findFirst().flatMap(Evidence::ending);
        } catch (ServerException e) {
            if (!NO_SUCH_LOG.contains(e.code())) throw e;
            return Optional.empty();
        }
    }

    private List<Logged> entries(String queryId, String comment, Instant since) {
        return server.apply(ENTRIES)
                .settings(Reads.WHOLE_AND_FRESH)
                .param("since", since)
                .param("id", queryId)
                .param("comment", comment)
                .list(Logged.class);
    }

    private boolean flushLog() {
        try {
            try {
                server.apply("SYSTEM FLUSH LOGS query_log").execute();
            } catch (ServerException e) {
                if (e.code() != SYNTAX_ERROR) throw e;
                // An older server can only flush all of its logs.
                server.apply("SYSTEM FLUSH LOGS").execute();
            }
            return true;
        } catch (ServerException e) {
            if (!NO_SUCH_LOG.contains(e.code())) throw e;
            return false;
        }
    }

    private static Optional<Ending> ending(Logged logged) {
        if (logged.exceptionCode != 0) return Optional.of(new Ending.Failed(logged.exceptionCode, logged.exception));
        // An insert that was abandoned can be logged as finished too, with no rows.
        return logged.writtenRows > 0 ? Optional.of(new Ending.Finished()) : Optional.empty();
    }
}
