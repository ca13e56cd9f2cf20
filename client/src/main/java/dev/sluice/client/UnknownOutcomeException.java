package dev.sluice.client;

/**
 * Rows of an insert were sent, and nothing proves what became of them: all, some or none may be stored. Sending them
 * again may store them twice, so look at the table first.
 */
public final class UnknownOutcomeException extends ClickHouseException {
    private static final long serialVersionUID = 1;

    private final String queryId;

    UnknownOutcomeException(String table, String queryId, long rows, Throwable cause) {
        super(
                "the outcome of the insert into %s (query %s) is unknown: all, some or none of the %d rows sent may be stored, so check before sending them again. The cause: %s"
                        .formatted(table, queryId, rows, cause.getMessage()),
                true,
                cause);
        this.queryId = queryId;
    }

    /** The insert's query id, which is also its deduplication token. */
    public String queryId() {
        return queryId;
    }
}
