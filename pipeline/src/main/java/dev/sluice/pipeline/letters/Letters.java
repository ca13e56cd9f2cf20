package dev.sluice.pipeline.letters;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Session;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.DeadLetter;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.pipeline.OwnTables;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.Summary;
import dev.sluice.pipeline.letters.Journal.State;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Catalog;
import dev.sluice.tables.Table;
import dev.sluice.tables.UnknownTableException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The dead letters of a client's database. */
public final class Letters {
    /** A larger message could never be stored, and its letter may lack its end. */
    private static final String WHOLE = "length(message) <= " + Message.MAX_BYTES;

    private final ClickHouse db;
    private final Table table;
    private final Jobs jobs;

    private Letters(ClickHouse db, Table table) {
        this.db = db;
        this.table = table;
        jobs = new Jobs(db, table);
    }

    /** Empty if no pipeline has run there yet. */
    public static Optional<Letters> of(ClickHouse db) {
        try {
            return Optional.of(new Letters(db, new Catalog().describe(db, TableName.parse(DeadLetters.TABLE))));
        } catch (UnknownTableException e) {
            return Optional.empty();
        }
    }

    /** The newest that match, oldest first, with at most {@code maxMessageBytes} of each message. */
    public List<DeadLetter> newest(Filter filter, int limit, int maxMessageBytes) {
        return DeadLetters.newest(db, filter.sql(), limit, maxMessageBytes);
    }

    public long count(Filter filter) {
        return read("count()", filter, "", Long.class).getFirst();
    }

    /** How many of those that match are too large to be replayed. */
    public long countOversized(Filter filter) {
        return count(filter.and("NOT " + WHOLE));
    }

    public List<Origin> origins(Filter filter) {
        return read(
                "DISTINCT pipeline, `table`, " + Origin.ROUTE + " AS route",
                filter,
                " ORDER BY pipeline, `table`, route",
                Origin.class);
    }

    private <T> List<T> read(String columns, Filter filter, String order, Class<T> type) {
        try (Session session = OwnTables.session(db, table, DeadLetters.DEFINITION)) {
            return Reads.exact(
                            session,
                            "SELECT " + columns + " FROM " + DeadLetters.TABLE + " WHERE " + filter.sql() + order)
                    .setting("empty_result_for_aggregation_by_empty_set", 0)
                    .list(type);
        }
    }

    /**
     * Finishes an interrupted replay of this origin's letters, and then delivers and removes those that match. One that fails
     * again gets a new letter in place of its old one.
     *
     * @param pipeline for the origin's table; it is given the origin's name
     * @param envelopes null if its decoding reads only a message's bytes
     * @return what each run of the pipeline did
     * @throws RefusedException if a later replay or drop takes over
     */
    public List<Summary> replay(Origin origin, Filter filter, Pipeline.Builder pipeline, @Nullable Envelopes envelopes)
            throws InterruptedException {
        pipeline.name(origin.pipeline()).build().check();
        // The new letters of those that fail again are left for the next replay.
        Instant start = db.query("SELECT now64(3)").one(Instant.class);
        Filter chosen = filter.from(origin).before(start).and(WHOLE);
        var journal = new Journal(db, table, origin);
        List<Summary> runs = new ArrayList<>();
        while (journal.state().job() != 0 || jobs.count(chosen) > 0) {
            if (journal.state().job() == 0) journal.save(new State(jobs.takeOneAtEachPlace(chosen), false, List.of()));
            if (!journal.state().removing()) runs.add(pipeline.build().run(new LetterSource(jobs, journal, envelopes)));
            remove(journal, journal.state().job());
        }
        return runs;
    }

    /**
     * Removes the letters that match, for good, and says how many there were.
     *
     * @throws RefusedException if that would leave only a part of an unfinished replay's letters
     */
    public long drop(Filter filter) {
        long dropped = 0;
        for (Origin origin : origins(filter)) {
            var journal = new Journal(db, table, origin);
            if (journal.state().removing()) remove(journal, journal.state().job());
            long job = jobs.take(filter.from(origin));
            long unfinished = journal.state().job();
            if (unfinished != 0
                    && jobs.count(Filter.ALL.and(jobs.has(unfinished)).and("NOT " + jobs.has(job))) > 0)
                throw new RefusedException("a replay of the dead letters of " + origin.pipeline()
                        + " is unfinished; run it again first, or drop all of its letters");
            dropped += jobs.count(Filter.ALL.and(jobs.has(job)));
            remove(journal, job);
        }
        return dropped;
    }

    private void remove(Journal journal, long job) {
        journal.save(new State(job, true, List.of()));
        jobs.remove(job);
        journal.save(State.IDLE);
    }
}
