package dev.sluice.gateway.delivery;

import dev.sluice.pipeline.Summary;

/**
 * What has left the queue since the start.
 *
 * @param deadLetters the requests that were set aside, the unsure ones included
 */
public record Delivered(long batches, long rows, long deadLetters, long unsure) {
    static final Delivered NONE = new Delivered(0, 0, 0, 0);

    static Delivered of(Summary summary) {
        return new Delivered(summary.batches(), summary.rows(), summary.deadLetters(), summary.unsure());
    }

    Delivered plus(Delivered other) {
        return new Delivered(
                batches + other.batches, rows + other.rows, deadLetters + other.deadLetters, unsure + other.unsure);
    }
}
