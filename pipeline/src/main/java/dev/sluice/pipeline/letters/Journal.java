package dev.sluice.pipeline.letters;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Session;
import dev.sluice.client.proof.Reads;
import dev.sluice.pipeline.OwnTables;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How far the work on one origin's letters is. ClickHouse has no lock, so whoever opens the journal takes it over.
 *
 * <p>Every writer first adds its entry and then looks for a later owner; a new owner first adds its claim and then reads the
 * state. So either the new owner sees the entry, or its writer learns that it has lost, and does not act on it.
 */
final class Journal {
    private static final OwnTables.Definition TABLE = new OwnTables.Definition(
            "sluice_replays",
            """
            pipeline String, `table` String, route String, epoch Int64, step Int64, job Int64, removing Bool,
            sources Array(String), offsets Array(Int64), announcements Array(String)""",
            "MergeTree",
            "(pipeline, `table`, route, epoch, step) SETTINGS fsync_after_insert = 1, fsync_part_directory = 1");

    private static final String OF_ORIGIN =
            " FROM sluice_replays WHERE pipeline = {pipeline:String} AND `table` = {table:String} AND route = {route:String}";
    private static final int RANDOM_BITS = 40;
    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * @param job the id of the letters that are taken, or 0 if none are
     * @param removing whether all that is left is to remove them
     */
    record State(long job, boolean removing, List<Checkpoint> checkpoints) {
        static final State IDLE = new State(0, false, List.of());
    }

    /** Step 0 is the claim, and has no state. */
    private record Entry(
            String pipeline,
            String table,
            String route,
            long epoch,
            long step,
            long job,
            boolean removing,
            List<String> sources,
            List<Long> offsets,
            List<String> announcements) {
        State state() {
            return new State(
                    job,
                    removing,
                    IntStream.range(0, sources.size())
                            .mapToObj(i -> new Checkpoint(sources.get(i), offsets.get(i), announcements.get(i)))
                            .toList());
        }
    }

    private final ClickHouse db;
    private final Table deadLetters;
    private final Origin origin;
    private final long epoch;
    private long step;
    private State state = State.IDLE;

    Journal(ClickHouse db, Table deadLetters, Origin origin) {
        this.db = db;
        this.deadLetters = deadLetters;
        this.origin = origin;
        epoch = ((newestEpoch() >>> RANDOM_BITS) + 1) << RANDOM_BITS | RANDOM.nextLong(1L << RANDOM_BITS);
        append(State.IDLE);
        List<Entry> last =
                read("SELECT *" + OF_ORIGIN + " AND step > 0 ORDER BY epoch DESC, step DESC LIMIT 1", Entry.class);
        // Written again, so that no earlier owner's late entry can take its place.
        save(last.isEmpty() ? State.IDLE : last.getFirst().state());
    }

    synchronized State state() {
        return state;
    }

    /** @throws RefusedException if the journal has a later owner */
    synchronized void save(State next) {
        append(next);
        if (newestEpoch() != epoch)
            throw new RefusedException(
                    "another replay or drop has taken over the dead letters of " + origin.pipeline());
        state = next;
    }

    private void append(State next) {
        List<Checkpoint> all = next.checkpoints;
        var entry = new Entry(
                origin.pipeline(),
                origin.table(),
                origin.route(),
                epoch,
                step++,
                next.job,
                next.removing,
                all.stream().map(Checkpoint::partition).toList(),
                all.stream().map(Checkpoint::offset).toList(),
                all.stream().map(Checkpoint::announcement).toList());
        OwnTables.insert(db, deadLetters, TABLE, List.of(entry));
    }

    private long newestEpoch() {
        return read("SELECT epoch" + OF_ORIGIN + " ORDER BY epoch DESC LIMIT 1", Long.class).stream()
                .findFirst()
                .orElse(0L);
    }

    private <T> List<T> read(String sql, Class<T> type) {
        try (Session session = OwnTables.session(db, deadLetters, TABLE)) {
            return Reads.exact(session, sql)
                    .setting("select_sequential_consistency", 0)
                    .param("pipeline", origin.pipeline())
                    .param("table", origin.table())
                    .param("route", origin.route())
                    .list(type);
        }
    }
}
