package dev.sluice.bench.kafka;

import dev.sluice.bench.CpuTime;
import dev.sluice.bench.Workload;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * How fast a loader works off a backlog once it is warm: from the insert that passes a fifth of the rows to the last one
 * that leaves some to do, since the final batch waits for its time limit.
 *
 * @param serverCpu seconds for a million rows, as is {@code loaderCpu}
 * @param checksum of all rows that were stored
 */
record Throughput(double rowsPerSecond, double serverCpu, double loaderCpu, long rows, BigInteger checksum) {
    private static final Duration INTERVAL = Duration.ofMillis(100);
    private static final Duration LIMIT = Duration.ofMinutes(10);

    interface Loader {
        Stage.Running start() throws IOException;
    }

    private record Sample(long rows, double seconds, double serverCpu, double loaderCpu) {}

    private record Content(long rows, long distinct, BigInteger checksum) {}

    /** Loads into a new table until it has {@code rows}. */
    static Throughput of(Stage stage, Workload workload, long rows, Loader loader)
            throws IOException, InterruptedException {
        workload.create(stage.db, "t");
        List<Sample> steps;
        try (Stage.Running running = loader.start()) {
            steps = watch(stage, running, rows).stream()
                    .filter(step -> step.rows >= rows / 5 && step.rows < rows)
                    .toList();
        }
        stage.db.execute("SYSTEM STOP MERGES t");
        Content content = stage.db.query("""
                        SELECT count() AS rows, uniqExact(hash) AS `distinct`, sum(hash) AS checksum
                        FROM (SELECT cityHash64(formatRow('RowBinary', *)) AS hash FROM t)""").one(Content.class);
        stage.db.execute("DROP TABLE t SYNC");
        if (content.distinct != content.rows) throw new IllegalStateException("rows are stored twice: " + content);
        Sample first = steps.getFirst();
        Sample last = steps.getLast();
        double millions = (last.rows - first.rows) / 1e6;
        return new Throughput(
                (last.rows - first.rows) / (last.seconds - first.seconds),
                (last.serverCpu - first.serverCpu) / millions,
                (last.loaderCpu - first.loaderCpu) / millions,
                content.rows,
                content.checksum);
    }

    /** A sample for each time that the table grows. */
    private static List<Sample> watch(Stage stage, Stage.Running running, long rows)
            throws IOException, InterruptedException {
        List<Sample> steps = new ArrayList<>();
        long deadline = System.nanoTime() + LIMIT.toNanos();
        for (long seen = 0; seen < rows; Thread.sleep(INTERVAL)) {
            if (System.nanoTime() - deadline > 0) throw new IllegalStateException("only " + seen + " rows were stored");
            long count = stage.db.query("SELECT count() FROM t").one(Long.class);
            var sample = new Sample(count, System.nanoTime() / 1e9, CpuTime.of(stage.engine.pid()), running.cpu());
            if (count > seen) steps.add(sample);
            seen = count;
        }
        return steps;
    }
}
