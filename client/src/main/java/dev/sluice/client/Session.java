package dev.sluice.client;

/**
 * Statements on one connection, and so on one server: {@code SET} and temporary tables last until it is closed. It
 * belongs to one thread at a time, and neither reconnects nor retries.
 */
public final class Session implements Queries, AutoCloseable {
    private final Connection connection;
    private final Loan loan;
    /** Not the pool's, since a temporary table may hide another of its name. */
    private final RecordStatements recordStatements = new RecordStatements();

    private volatile boolean busy;
    private boolean closed;

    private final Lender own = new Lender() {
        @Override
        public Connection borrow(Cancellation cancellation, boolean proven) {
            if (closed) throw new IllegalStateException("the session is closed");
            if (busy) throw new IllegalStateException("the session's previous result is still open");
            busy = true;
            return connection;
        }

        @Override
        public void giveBack(Connection returned) {
            busy = false;
        }

        @Override
        public Retries retries() {
            return Retries.NONE;
        }

        @Override
        public RecordStatements recordStatements() {
            return recordStatements;
        }
    };

    Session(Pool pool) {
        var never = new Cancellation(null);
        never.check();
        connection = pool.borrow(never, true);
        loan = new Loan(this, pool, connection, never);
    }

    @Override
    public Query query(String sql) {
        return new Query(own, new StatementText(sql));
    }

    @Override
    public InsertInto into(String table) {
        return new InsertInto(own, table);
    }

    /** Ends the session and closes its connection, which the pool then does not lend again. */
    public void discard() {
        if (!closed) connection.close();
        close();
    }

    /** Gives the connection back. A result that is still open fails when it is next read. */
    @Override
    public void close() {
        if (closed) return;
        closed = true;
        if (busy) connection.close();
        loan.end();
    }
}
