package dev.sluice.client;

/** The server refused or failed a statement. An insert is not rolled back, so some of its rows may be stored. */
public final class ServerException extends ClickHouseException {
    private static final long serialVersionUID = 1;

    private final int code;
    private final String queryId;

    public ServerException(int code, String message, String queryId) {
        super(message + " (code " + code + ")", null);
        this.code = code;
        this.queryId = queryId;
    }

    /** ClickHouse's error code, such as 60 for an unknown table. */
    public int code() {
        return code;
    }

    /** The id of the query that failed; empty if the connection itself was refused. */
    public String queryId() {
        return queryId;
    }
}
