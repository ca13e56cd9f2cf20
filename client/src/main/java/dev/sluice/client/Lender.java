package dev.sluice.client;

/** Where a statement gets its connection: the pool, or a session's own. */
interface Lender {
    Connection borrow();

    void giveBack(Connection connection);
}
