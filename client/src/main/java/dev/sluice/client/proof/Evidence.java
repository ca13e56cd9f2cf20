package dev.sluice.client.proof;

import dev.sluice.client.Query;
import dev.sluice.client.ServerException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Asks a server what became of an insert. Only the server that took the insert knows. */
public final class Evidence {
    /** The error for a query id that is in use. */
    public static final int QUERY_ID_RUNNING = 216;
    /** The log is not kept, or this user may not read it. */
    private static final Set<Integer> NO_SUCH_LOG = Set.of(36, 60, 497);

    // Tries that broke before they sent rows may share the id.
    private static final String LOGGED_ENDING = """
            SELECT exception_code, exception, written_rows FROM system.query_log
            WHERE event_date >= toDate({since:DateTime}) - 1 AND query_id = {id:String} AND query_kind = 'Insert' AND type != 'QueryStart'
            ORDER BY written_rows DESC""";

    private record Logged(int exceptionCode, String exception, long writtenRows) {}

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
        try {
            server.apply("SYSTEM FLUSH LOGS query_log").execute();
        } catch (ServerException e) {
            if (!NO_SUCH_LOG.contains(e.code())) throw e;
        }
        try {
            Query query = server.apply(LOGGED_ENDING)
                    .settings(Reads.WHOLE_AND_FRESH)
                    .param("since", since)
                    .param("id", queryId);
            return query.list(Logged.class).stream().findFirst().flatMap(Evidence::ending);
        } catch (ServerException e) {
            if (!NO_SUCH_LOG.contains(e.code())) throw e;
            return Optional.empty();
        }
    }

    private static Optional<Ending> ending(Logged logged) {
        if (logged.exceptionCode != 0) return Optional.of(new Ending.Failed(logged.exceptionCode, logged.exception));
        // An insert that was abandoned can be logged as finished too, with no rows.
        return logged.writtenRows > 0 ? Optional.of(new Ending.Finished()) : Optional.empty();
    }
}
