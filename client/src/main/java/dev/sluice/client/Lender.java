package dev.sluice.client;

/** Where a statement gets its connection: the pool, or a session's own. */
interface Lender {
    /**
     * A connection, which must be given back once.
     *
     * @param proven whether even one that was in use a moment ago must first answer a ping
     */
    Connection borrow(Cancellation cancellation, boolean proven);

    void giveBack(Connection connection);

    Retries retries();

    RecordStatements recordStatements();
}
