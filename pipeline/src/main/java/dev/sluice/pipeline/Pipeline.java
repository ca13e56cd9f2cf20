package dev.sluice.pipeline;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.source.Source;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Table;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Delivers the messages of a source to a table. Each ends in the table once, or in the dead letters.
 *
 * {@snippet :
 * Summary summary = Pipeline.builder(db, "bets").build().run(source);
 * }
 *
 * <p>It holds up to three of the client's connections at a time.
 */
public final class Pipeline {
    public static final Duration DEFAULT_TIME_LIMIT = Duration.ofSeconds(30);

    private final TableName tableName;
    private final Options options;
    private final Supplier<Target> targets;
    private final Tally tally;
    private final Pauses pauses;
    private final CountDownLatch stop = new CountDownLatch(1);
    private volatile @Nullable Source running;

    private record Options(
            String name,
            Decoding decoding,
            BatchLimits limits,
            Guarantee guarantee,
            MemoryBudget budget,
            Duration timeLimit,
            @Nullable Duration giveUpAfter) {}

    private Pipeline(ClickHouse db, Writer writer, TableName table, Options options) {
        tableName = table;
        this.options = options;
        var catalog = new Catalog();
        targets = () -> new ServerTarget(db, writer, catalog, table, options.name);
        tally = new Tally(options.name);
        pauses = new GrowingPauses(stop, options.giveUpAfter, tally);
    }

    /** Starts to describe a pipeline into {@code table} or {@code database.table}. */
    public static Builder builder(ClickHouse db, String table) {
        return new Builder(db, TableName.parse(table));
    }

    /**
     * Describes the table, and checks that this pipeline can keep its guarantee there.
     *
     * @throws RefusedException if it cannot
     * @throws dev.sluice.tables.UnknownTableException if there is no such table
     */
    public Table check() {
        tally.setBusy(true);
        try (Target target = targets.get()) {
            Table table = target.describe();
            Optional<String> problem = Admission.problem(table, options.guarantee);
            if (problem.isPresent()) throw new RefusedException(problem.get());
            options.decoding.into(new Rows(table));
            target.prepare();
            return table;
        } finally {
            tally.setBusy(false);
        }
    }

    /** A function that tries a message without storing it, and gives the reason if it would be a dead letter. */
    public Function<Message, Optional<String>> dryRun(Table table) {
        var batch = new Batch(table, options.decoding, new MemoryBudget(1).new Lease());
        return message -> {
            batch.clear();
            batch.add(message);
            return batch.verdicts().stream().map(Verdict::reason).findFirst();
        };
    }

    /**
     * Settles what an earlier run left in doubt, then delivers until the source is exhausted or {@link #stop} is called.
     * While ClickHouse fails, it waits.
     *
     * @throws RefusedException as {@link #check} does
     * @throws GaveUpException if it was stopped, or ran out of patience, while it was waiting
     */
    public Summary run(Source source) throws InterruptedException {
        running = source;
        var handoff = new Handoff();
        var batches = new Batches(source, options.decoding, options.budget, handoff::dropBatches);
        var delivery = new Delivery(
                source,
                targets,
                pauses.retry(this::check),
                batches,
                options.guarantee,
                options.timeLimit,
                pauses,
                tally);
        while (!new Shift(source, batches, delivery, handoff, pauses, stop).work(options.name, options.limits))
            tally.forgetPause();
        return summary();
    }

    /** Makes {@link #run} read no more, deliver what it has read, and return. Any thread may call it. */
    public void stop() {
        stop.countDown();
    }

    /** What has been done so far. Any thread may call it. */
    public Summary summary() {
        return tally.summary();
    }

    /** What it is doing now, and its last batches and dead letters. Any thread may call it. */
    public Activity activity() {
        Source source = running;
        return tally.activity(tableName, source == null ? OptionalLong.empty() : source.lag());
    }

    /** The options of a pipeline. All have defaults. */
    public static final class Builder {
        private final ClickHouse db;
        private final TableName table;
        private String name;
        private Writer writer;
        private Decoding decoding = Decoding.json(Map.of(), false);
        private BatchLimits limits = BatchLimits.DEFAULT;
        private Guarantee guarantee = Guarantee.EXACTLY_ONCE;
        private MemoryBudget budget = MemoryBudget.PROCESS;
        private Duration timeLimit = DEFAULT_TIME_LIMIT;
        private @Nullable Duration giveUpAfter;

        private Builder(ClickHouse db, TableName table) {
            this.db = db;
            this.table = table;
            name = table.table();
            writer = Writer.of(db);
        }

        /** The name in logs and dead letters; the table's by default. */
        public Builder name(String pipelineName) {
            name = pipelineName;
            return this;
        }

        /** How messages become rows; as JSON by default. */
        public Builder decoding(Decoding value) {
            decoding = value;
            return this;
        }

        /** Who inserts the rows, if not the pipeline's own account. */
        public Builder writer(Writer value) {
            writer = value;
            return this;
        }

        public Builder batch(BatchLimits value) {
            limits = value;
            return this;
        }

        public Builder guarantee(Guarantee value) {
            guarantee = value;
            return this;
        }

        /** A budget in place of the one that all pipelines of the process share, which is two fifths of the heap. */
        public Builder memory(MemoryBudget value) {
            budget = value;
            return this;
        }

        /** How long an insert may take, in whole seconds; 30 by default. It doubles for a batch that ran out of it. */
        public Builder insertTimeLimit(Duration value) {
            if (value.toSeconds() < 1)
                throw new IllegalArgumentException("an insert's time limit must be at least a second");
            timeLimit = value;
            return this;
        }

        /** How long one batch may stay paused; for ever by default. */
        public Builder giveUpAfter(Duration value) {
            giveUpAfter = value;
            return this;
        }

        /** A pipeline, which runs once. */
        public Pipeline build() {
            return new Pipeline(
                    db, writer, table, new Options(name, decoding, limits, guarantee, budget, timeLimit, giveUpAfter));
        }
    }
}
