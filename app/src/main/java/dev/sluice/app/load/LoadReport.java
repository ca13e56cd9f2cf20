package dev.sluice.app.load;

import static java.util.stream.Collectors.joining;

import dev.sluice.app.cli.Status;
import dev.sluice.app.cli.Terminal;
import dev.sluice.pipeline.Summary;
import dev.sluice.tables.Table;
import java.util.Locale;

/** What a load says when it ends. Its time counts from when this is made. */
public final class LoadReport {
    private final long started = System.nanoTime();

    /** Returns the exit status. */
    int print(Table table, Summary summary, long deadLetters) {
        double seconds = (System.nanoTime() - started) / 1e9;
        System.out.printf(
                Locale.ROOT,
                "Loaded %s into %s in %.1f s, with %s.%n",
                Terminal.count(summary.rows(), "row"),
                table.name(),
                seconds,
                Terminal.count(deadLetters, "dead letter"));
        if (summary.unsure() > 0)
            System.out.println(
                    "Of the dead letters, " + summary.unsure() + " are unsure: they may be in the table too.");
        if (deadLetters > 0) System.out.println("To see why: sluice dead-letters list");
        printWarnings(summary);
        return deadLetters > 0 ? Status.DEAD_LETTERS : Status.DONE;
    }

    public static void printWarnings(Summary summary) {
        if (!summary.unknownFields().isEmpty()) {
            String fields = summary.unknownFields().entrySet().stream()
                    .map(field ->
                            String.format(Locale.ROOT, "%s (%,d)", Terminal.oneLine(field.getKey()), field.getValue()))
                    .collect(joining(", "));
            System.out.println("Unknown fields, left out: " + fields);
        }
        if (!summary.unverifiedViews().isEmpty())
            System.out.println("Unverified views, which may lack or repeat rows: " + summary.unverifiedViews());
    }
}
