package dev.sluice.pipeline.letters;

import static dev.sluice.pipeline.DeadLetters.TABLE;
import static dev.sluice.pipeline.DeadLetters.TAKEN;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.Query;
import dev.sluice.client.Session;
import dev.sluice.client.proof.InsertSettings;
import dev.sluice.client.proof.Reads;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.DeadLetters;
import dev.sluice.pipeline.OwnTables;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Function;

/** Sets of letters that were taken for a replay or a drop. A set never changes, whatever letters come later. */
final class Jobs {
    private static final String KEY = "batch, source, source_offset";
    private static final int PAGE_LETTERS = 50_000;
    private static final int PAGE_BYTES = 8 << 20;
    private static final SecureRandom RANDOM = new SecureRandom();

    @SuppressWarnings("ArrayRecordComponent")
    record Stored(long sourceOffset, String position, boolean unsure, String reason, byte[] message) {}

    /** The letters of one source up to the offset {@code next}. */
    record Page(List<Stored> letters, long next) {}

    private record Size(long sourceOffset, long bytes) {}

    private final ClickHouse db;
    private final Table deadLetters;

    Jobs(ClickHouse db, Table deadLetters) {
        this.db = db;
        this.deadLetters = deadLetters;
    }

    /** Takes all letters that match, and returns the job's id. */
    long take(Filter filter) {
        return take(filter, "");
    }

    /** Takes one letter for each place. Two queues of one name, or a topic that was made again, can share offsets. */
    long takeOneAtEachPlace(Filter filter) {
        return take(filter, " ORDER BY batch LIMIT 1 BY source, source_offset");
    }

    private long take(Filter filter, String limit) {
        long job = RANDOM.nextLong(1, Long.MAX_VALUE);
        String sql = "INSERT INTO %s (%2$s, job, bytes) SELECT %2$s, %3$d, length(message) FROM %4$s WHERE %5$s%6$s"
                .formatted(TAKEN.name(), KEY, job, TABLE, filter.sql(), limit);
        // The job's id makes these rows unlike any others, so they need no token.
        ask(sql, query -> query.settings(InsertSettings.of("")).execute());
        return job;
    }

    long count(Filter filter) {
        return ask("SELECT count() FROM " + TABLE + " WHERE " + filter.sql(), query -> query.one(Long.class));
    }

    /** The condition that a letter belongs to the job. */
    String has(long job) {
        return has(job, "1");
    }

    private String has(long job, String condition) {
        String taken = new TableName(deadLetters.name().database(), TAKEN.name()).sql();
        return "(%1$s) IN (SELECT %1$s FROM %2$s WHERE job = %3$d AND %4$s)".formatted(KEY, taken, job, condition);
    }

    List<String> sources(long job) {
        return ask(
                "SELECT DISTINCT source FROM %s WHERE job = %d ORDER BY source".formatted(TAKEN.name(), job),
                query -> query.list(String.class));
    }

    Page page(long job, String source, long from, long to) {
        String range = "source = {source:String} AND source_offset >= %d AND source_offset < %d";
        List<Size> sizes = ask(
                "SELECT source_offset, bytes FROM %s WHERE job = %d AND %s ORDER BY source_offset LIMIT %d"
                        .formatted(TAKEN.name(), job, range.formatted(from, to), PAGE_LETTERS),
                query -> query.param("source", source).list(Size.class));
        int count = 0;
        for (long bytes = 0; count < sizes.size() && bytes < PAGE_BYTES; count++) bytes += sizes.get(count).bytes;
        if (count == 0) return new Page(List.of(), to);
        long next = count == sizes.size() && count < PAGE_LETTERS ? to : sizes.get(count - 1).sourceOffset + 1;
        String sql = """
                SELECT source_offset, position, unsure, reason, message FROM %s WHERE %s
                ORDER BY source_offset LIMIT 1 BY source_offset""".formatted(TABLE, has(job, range.formatted(from, next)));
        return new Page(ask(sql, query -> query.param("source", source).list(Stored.class)), next);
    }

    void remove(long job) {
        Filter letters = Filter.ALL.and(has(job));
        if (count(letters) == 0) return;
        ask(
                "ALTER TABLE " + TABLE + " DELETE WHERE " + has(job),
                query -> query.setting("mutations_sync", 1)
                        .setting("allow_nondeterministic_mutations", 1)
                        .execute());
        // Another replica may have rewritten a part before it had heard of the job.
        if (count(letters) > 0)
            throw new RefusedException("some letters are not removed yet; the same command removes them");
    }

    private <T> T ask(String sql, Function<Query, T> run) {
        try (Session session = OwnTables.session(db, deadLetters, DeadLetters.DEFINITION, TAKEN)) {
            return run.apply(Reads.exact(session, sql)
                    .setting("select_sequential_consistency", 0)
                    .setting("empty_result_for_aggregation_by_empty_set", 0));
        }
    }
}
