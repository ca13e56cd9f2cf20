package dev.sluice.gateway.delivery;

import dev.sluice.pipeline.BatchLimits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How the gateway's inserts are kept and delivered.
 *
 * @param tokensKept how long an {@code insert_deduplication_token} is remembered
 * @param key encrypts the senders' passwords; if it is null, one is kept in the state folder
 */
public record InsertOptions(
        BatchLimits batch, Duration tokensKept, @Nullable String key) {
    /** A batch is half the usual size, since its text and its columns are in memory together. */
    public static final InsertOptions DEFAULT =
            new InsertOptions(new BatchLimits(500_000, 32 << 20, Duration.ofSeconds(1)), Duration.ofDays(1), null);

    @Override
    public String toString() {
        return "InsertOptions[" + batch + ", " + tokensKept + "]";
    }
}
