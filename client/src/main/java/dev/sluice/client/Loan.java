package dev.sluice.client;

import java.lang.ref.Cleaner;

/** A borrowed connection. It goes back once: when the loan ends, or when its holder is dropped without being closed. */
final class Loan {
    private static final Cleaner CLEANER =
            Cleaner.create(Thread.ofPlatform().name("clickhouse-cleaner").factory());

    private final Cleaner.Cleanable giveBack;

    Loan(Object holder, Lender lender, Connection connection, Cancellation cancellation) {
        giveBack = CLEANER.register(holder, () -> {
            // First, or a late cancel could hit the next borrower's statement.
            cancellation.disarm();
            connection.endStatement();
            lender.giveBack(connection);
        });
    }

    void end() {
        giveBack.clean();
    }
}
