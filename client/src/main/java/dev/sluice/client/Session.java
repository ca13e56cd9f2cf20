package dev.sluice.client;

/**
 * Statements on one connection, and so on one server: {@code SET} and temporary tables last until it is closed. It
 * belongs to one thread at a time, and does not reconnect.
 */
public final class Session implements Queries, AutoCloseable {
    private final Pool pool;
    private final Connection connection;
    private boolean closed;

    private final Lender own = new Lender() {
        @Override
        public Connection borrow() {
            if (closed) throw new IllegalStateException("the session is closed");
            if (connection.isReplying()) throw new IllegalStateException("the session's previous result is still open");
            return connection;
        }

        @Override
        public void giveBack(Connection returned) {}
    };

    Session(Pool pool) {
        this.pool = pool;
        connection = pool.borrow();
    }

    @Override
    public Query query(String sql) {
        return new Query(own, sql);
    }

    /** Ends the session and closes its connection, which the pool then does not lend again. */
    public void discard() {
        if (!closed) connection.close();
        close();
    }

    @Override
    public void close() {
        if (closed) return;
        closed = true;
        pool.giveBack(connection);
    }
}
