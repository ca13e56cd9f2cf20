package dev.sluice.tables;

import dev.sluice.client.Queries;

/**
 * What a server says of itself, since a balancer hides its address.
 *
 * @param id its UUID, which outlasts restarts; where that is all zeros, a slash and its display name follow
 */
public record ServerIdentity(String id, String version) {
    static final String ID = "concat(toString(serverUUID()), if(empty(serverUUID()), concat('/', displayName()), ''))";

    /** Asks the server that {@code db} reaches. */
    public static ServerIdentity of(Queries db) {
        return db.query("SELECT " + ID + " AS id, version() AS version")
                .setting("use_query_cache", 0)
                .setting("offset", 0)
                .setting("log_queries", 0)
                .one(ServerIdentity.class);
    }

    /** The UUID within an id. */
    public static String uuidOf(String id) {
        return id.split("/", 2)[0];
    }
}
