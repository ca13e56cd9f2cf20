package dev.sluice.pipeline;

import java.time.Duration;

/**
 * When a batch is cut: at whichever limit comes first.
 *
 * @param bytes its size as sent, before compression
 * @param maxWait the time since its first message
 */
public record BatchLimits(int rows, long bytes, Duration maxWait) {
    public static final BatchLimits DEFAULT = new BatchLimits(500_000, 64 << 20, Duration.ofSeconds(1));

    public BatchLimits {
        if (rows < 1 || rows > 100_000_000)
            throw new IllegalArgumentException("a batch's rows must be from 1 to 100000000");
        if (bytes < 1 || bytes > 1 << 30) throw new IllegalArgumentException("a batch's bytes must be from 1 to 1GiB");
        if (maxWait.isNegative() || maxWait.toDays() > 0)
            throw new IllegalArgumentException("a batch's wait must be under a day");
    }
}
