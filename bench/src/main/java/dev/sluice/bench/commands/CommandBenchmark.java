package dev.sluice.bench.commands;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Times each command. None has a target, so a run fails only for a wrong result. */
public final class CommandBenchmark {
    private CommandBenchmark() {}

    public static boolean startUp() throws IOException, InterruptedException {
        return run(100, desk -> new StartUpTasks(desk).all());
    }

    public static boolean loading(int rows) throws IOException, InterruptedException {
        return run(rows, desk -> new LoadingTasks(desk).all());
    }

    public static boolean tables(int rows) throws IOException, InterruptedException {
        return run(rows, desk -> new TableTasks(desk).all());
    }

    private static boolean run(int rows, Function<Desk, List<Task>> tasks) throws IOException, InterruptedException {
        try (var desk = new Desk(rows)) {
            System.out.printf(
                    Locale.ROOT,
                    "%-44s %8s %8s%n",
                    String.format(Locale.ROOT, "Seconds, with %,d rows", rows),
                    "Sluice",
                    "peer");
            for (Task task : tasks.apply(desk)) task.time();
        }
        return true;
    }
}
