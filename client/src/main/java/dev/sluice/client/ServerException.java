package dev.sluice.client;

/** The server refused or failed a statement. An insert is not rolled back, so some of its rows may be stored. */
public final class ServerException extends ClickHouseException {
    private static final long serialVersionUID = 1;

    private final int code;
    private final String queryId;

    /** The server's answer to the query {@code queryId}, or to the login if that is empty. */
    public ServerException(int code, String message, String queryId) {
        super(message + " (code " + code + ", " + ErrorNames.of(code) + ")", !queryId.isEmpty(), null);
        this.code = code;
        this.queryId = queryId;
    }

    /** ClickHouse's error code, such as 60 for an unknown table. */
    public int code() {
        return code;
    }

    /** The code's name, such as {@code UNKNOWN_TABLE}; {@code UNNAMED} for a code that is newer than this client. */
    public String name() {
        return ErrorNames.of(code);
    }

    /** The id of the query that failed; empty if the connection itself was refused. */
    public String queryId() {
        return queryId;
    }
}
