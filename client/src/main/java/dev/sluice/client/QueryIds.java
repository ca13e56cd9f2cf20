package dev.sluice.client;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Unique query ids. They count up from one random UUID, since making each at random takes a lock and a system call. */
final class QueryIds {
    private static final UUID FIRST = UUID.randomUUID();
    private static final AtomicLong COUNT = new AtomicLong();

    private QueryIds() {}

    static String next() {
        return new UUID(FIRST.getMostSignificantBits(), FIRST.getLeastSignificantBits() + COUNT.getAndIncrement())
                .toString();
    }
}
