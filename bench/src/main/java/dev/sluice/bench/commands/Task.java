package dev.sluice.bench.commands;

import dev.sluice.bench.Median;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that a user does, with Sluice and without it.
 *
 * @param setUp comes before each run, and is not timed
 * @param peer the barest way to the same result; null if there is none
 * @param isDone whether a run, of either, has given that result
 */
record Task(String title, Step setUp, Step sluice, @Nullable Step peer, Check isDone) {
    private static final int ROUNDS = Integer.getInteger("rounds", 3);

    interface Step {
        void run() throws IOException, InterruptedException;
    }

    interface Check {
        boolean holds() throws IOException;
    }

    /** Prints the medians of alternating runs. */
    void time() throws IOException, InterruptedException {
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            ours.add(seconds(sluice));
            if (peer != null) theirs.add(seconds(peer));
        }
        System.out.printf(Locale.ROOT, "%-44s %8.2f", title, Median.of(ours));
        if (peer != null) System.out.printf(Locale.ROOT, " %8.2f", Median.of(theirs));
        System.out.println();
    }

    private double seconds(Step step) throws IOException, InterruptedException {
        setUp.run();
        long start = System.nanoTime();
        step.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (!isDone.holds()) throw new IllegalStateException(title + " gave a wrong result");
        return seconds;
    }
}
