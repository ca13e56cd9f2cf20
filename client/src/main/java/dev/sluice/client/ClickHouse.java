package dev.sluice.client;

import java.util.Map;

/**
 * A client for one ClickHouse server, or the first of several that answers. It is thread-safe, and holds a pool.
 *
 * {@snippet :
 * try (var db = ClickHouse.connect("clickhouse://localhost:9000/default")) {
 *     long bets = db.query("SELECT count() FROM bets WHERE player_id = {p:UInt32}").param("p", 7).one(Long.class);
 * }
 * }
 */
public final class ClickHouse implements Queries, AutoCloseable {
    private final ClientOptions options;
    private final Pool pool;

    ClickHouse(ClientOptions options) {
        this.options = options;
        pool = new Pool(options);
    }

    /**
     * A client for {@code clickhouse://user:password@host:9000,host2:9000/database?option=value}. The first statement
     * opens the first connection.
     *
     * @throws IllegalArgumentException if the URL is not valid
     */
    public static ClickHouse connect(String url) {
        return connect(url, Map.of());
    }

    /** As {@link #connect(String)}, with other defaults for the options that the URL leaves out. */
    public static ClickHouse connect(String url, Map<String, String> defaults) {
        return ClientUrl.parse(url, defaults).build();
    }

    /** A builder with every option at its default. It needs at least a host. */
    public static ClientBuilder builder() {
        return new ClientBuilder();
    }

    /** A builder that starts from what the URL says. */
    public static ClientBuilder builder(String url) {
        return builder(url, Map.of());
    }

    /** As {@link #builder(String)}, with other defaults for the options that the URL leaves out. */
    public static ClientBuilder builder(String url, Map<String, String> defaults) {
        return ClientUrl.parse(url, defaults);
    }

    @Override
    public Query query(String sql) {
        return new Query(pool, new StatementText(sql));
    }

    @Override
    public InsertInto into(String table) {
        return new InsertInto(pool, table);
    }

    /** Takes one connection from the pool until the session is closed. */
    public Session session() {
        return new Session(pool);
    }

    /** The pool's state and counts, for metrics. */
    public PoolStats stats() {
        return pool.stats();
    }

    /** Closes idle connections now, and the others as their statements end. */
    @Override
    public void close() {
        pool.close();
    }

    @Override
    public String toString() {
        return "ClickHouse[" + options + "]";
    }
}
