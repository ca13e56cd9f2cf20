package dev.sluice.bench;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The middle one of several runs. */
public final class Median {
    private Median() {}

    public static <T> T of(List<T> runs, ToDoubleFunction<T> figure) {
        return runs.stream().sorted(Comparator.comparingDouble(figure)).toList().get(runs.size() / 2);
    }

    public static double of(List<Double> figures) {
        return of(figures, Double::doubleValue);
    }
}
