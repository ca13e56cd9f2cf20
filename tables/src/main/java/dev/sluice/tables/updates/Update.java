package dev.sluice.tables.updates;

import dev.sluice.client.ClickHouseException;
import dev.sluice.client.ConnectionException;
import dev.sluice.client.Queries;
import dev.sluice.client.Query;
import dev.sluice.client.ServerException;
import dev.sluice.client.proof.Ending;
import dev.sluice.client.proof.Evidence;
import dev.sluice.client.proof.InsertSettings;
import dev.sluice.client.sql.Sql;
import dev.sluice.client.sql.SqlToken;
import dev.sluice.tables.Replicas;
import dev.sluice.tables.TableException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One change, which gives all of its rows one new version. It belongs to one thread at a time.
 *
 * <p>All updates of a table use one query id, so the server runs them one at a time, whichever processes they come from.
 * An update starts again if one of its rows has reached its version meanwhile. A retry keeps the version, and leaves the
 * rows that have it alone.
 */
public final class Update {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);
    private static final int THROW_IF = 395;
    /** Where the server goes on to quote the statement, which the user did not write. */
    private static final Pattern QUOTED_SQL = Pattern.compile(
            "(?s)[.:,]? (?:[Ii]n scope |[Ww]hile (?:executing|processing) |Expected one of|\\(code \\d+, \\w+\\)$).*");

    private static final String OVERTAKEN = "a row has reached the version of this update";

    /**
     * What an update did.
     *
     * @param version in a column of times, the count of its ticks since 1970
     * @param rows how many met the condition when the version was chosen
     */
    public record Applied(long version, long rows) {}

    private record Matches(long rows, long behind, long highest) {}

    private record Ahead(long rows, long differing) {}

    private final Queries db;
    private final NewRows newRows;
    private final String from;
    private final String turn;
    private final String id = "sluice update " + UUID.randomUUID();
    private final Instant created = Instant.now();
    private final Map<String, @Nullable Object> parameters = new HashMap<>();
    private OptionalLong given = OptionalLong.empty();
    private Applied planned = new Applied(0, 0);
    private boolean inDoubt;
    private boolean done;
    private long unsureRows;
    private long rowsAhead;

    Update(Queries db, NewRows newRows, String condition) {
        this.db = db;
        this.newRows = newRows;
        from = VersionedTable.latest(newRows.table().name(), condition);
        turn = "sluice-update-" + newRows.table().name();
    }

    /**
     * Gives a column a constant, such as {@code Instant.now()}, which is the same on every try and every replica.
     *
     * @throws IllegalArgumentException if the column cannot hold it exactly, or is the version or part of a key
     */
    public Update set(String column, @Nullable Object value) {
        unsent().set(column, value);
        return this;
    }

    /** Gives a column the value of an SQL expression over the row's latest version, as in {@code payout + 1}. */
    public Update compute(String column, String expression) {
        unsent().compute(column, expression);
        return this;
    }

    /** Gives the value of {@code {name:Type}} in the condition or an expression. */
    public Update param(String name, @Nullable Object value) {
        unsent();
        parameters.put(name, value);
        return this;
    }

    /** Changes only the rows below this version, and gives them this one. Any process can then repeat the update safely. */
    public Update version(long version) {
        unsent().setVersion(version);
        given = OptionalLong.of(version);
        return this;
    }

    /** The type of a column. */
    public String typeOf(String column) {
        return newRows.column(column).type();
    }

    /** The version that some rows may have got from an {@link #apply} that failed. */
    public OptionalLong versionInDoubt() {
        return inDoubt && !done ? OptionalLong.of(planned.version) : OptionalLong.empty();
    }

    /** How many rows met the condition, but were left alone because they have the given {@link #version} or a later one. */
    public long rowsAhead() {
        return rowsAhead;
    }

    /** The statements that would do it now, without the values given to {@link #param}. Nothing is changed. */
    public List<String> sql() {
        if (!inDoubt) plan();
        List<String> statements = new ArrayList<>();
        newRows.constants()
                .forEach((name, constant) -> statements.add("SET param_" + name + " = " + Sql.string(constant.text())));
        statements.add(statement(given.isEmpty()) + "\nSETTINGS insert_allow_materialized_columns = 1");
        return statements;
    }

    /**
     * Makes the change. It waits up to a minute for its turn, and for a server that has gone. After a failure, call it
     * again: no row is changed twice.
     *
     * @throws IllegalArgumentException if a column cannot hold a computed value exactly; nothing is written then
     * @throws TableException if its turn did not come, or if it cannot tell whether some rows have the change
     */
    public Applied apply() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (int tries = 1; !done; tries++) {
            try {
                attempt();
                done = true;
            } catch (ClickHouseException e) {
                if (!mustWait(e) && !(e instanceof ConnectionException)) throw e;
                if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted())
                    throw mustWait(e)
                            ? new TableException(
                                    "other updates keep " + newRows.table().name() + " busy")
                            : e;
                long longest = Math.min(
                        LONGEST_PAUSE.toNanos(), Duration.ofMillis(10L * tries).toNanos());
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest));
            }
        }
        if (unsureRows > 0)
            throw new TableException(
                    "the outcome of a try was lost, and %d rows of %s have version %d or later, from it or from another writer; they were left alone, and the others are changed"
                            .formatted(unsureRows, newRows.table().name(), planned.version));
        return planned;
    }

    private void attempt() {
        Replicas.catchUp(db, newRows.table());
        if (inDoubt && given.isEmpty()) {
            settle();
            return;
        }
        if (!inDoubt) plan();
        if (planned.rows > 0) insert(given.isEmpty());
    }

    private void plan() {
        if (newRows.changesNothing()) throw new IllegalArgumentException("the update sets no column");
        String behind = given.isPresent() ? newRows.isBehind() : "1";
        String sql = "SELECT count() AS sluice_rows, countIf(%s) AS sluice_behind, %s AS sluice_highest %s"
                .formatted(behind, given.isPresent() ? "0" : newRows.versions().highest(), from);
        Matches matches = plainly(
                "the condition: ",
                () -> query("SELECT sluice_rows AS rows, sluice_behind AS behind, sluice_highest AS highest FROM ("
                                + sql + ")")
                        .one(Matches.class));
        newRows.checkComputed(value ->
                plainly(value.column().name() + ": ", () -> value.checked(this::query, from + " AND " + behind)));
        planned = new Applied(
                given.orElseGet(() -> newRows.versions().after(matches.highest, Instant.now())), matches.behind);
        rowsAhead = matches.rows - matches.behind;
        newRows.setVersion(planned.version);
    }

    private static <T> T plainly(String subject, Supplier<T> step) {
        try {
            return step.get();
        } catch (ServerException refusal) {
            throw plain(subject, refusal);
        }
    }

    private static ServerException plain(String subject, ServerException refusal) {
        String cause = QUOTED_SQL.matcher(String.valueOf(refusal.getMessage())).replaceFirst("");
        return new ServerException(refusal.code(), subject + cause, refusal.queryId());
    }

    private void settle() {
        // Once this has had its turn, the earlier try has ended, or is on its way and its own check will stop it.
        String sql = "SELECT count() AS sluice_rows, countIf(NOT %s) AS sluice_differing %s AND NOT (%s)"
                .formatted(newRows.needsNoChange(), from, newRows.isBehind());
        Ahead ahead = inTurn("SELECT sluice_rows AS rows, sluice_differing AS differing FROM (" + sql + ")")
                .one(Ahead.class);
        if (new Evidence(db::query).loggedEnding(turn, id, created).orElse(null) instanceof Ending.Finished) return;
        insert(ahead.rows == 0);
        unsureRows = ahead.differing;
    }

    /** With {@code whole}, it changes nothing unless all of the rows are behind. */
    private void insert(boolean whole) {
        // A token that was used before could drop rows that an earlier try did not store.
        Query insert = inTurn(statement(whole))
                .settings(InsertSettings.of(UUID.randomUUID().toString()))
                .setting("log_comment", whole ? id : "")
                .setting("insert_allow_materialized_columns", 1)
                .setting("insert_null_as_default", 0)
                .setting("parallel_distributed_insert_select", 0)
                .setting("max_partitions_per_insert_block", 0);
        try {
            insert.execute();
        } catch (ClickHouseException e) {
            inDoubt |= e.wasSent() && !mustWait(e);
            throw e instanceof ServerException refusal ? plain("", refusal) : e;
        }
    }

    private String statement(boolean whole) {
        String insert = newRows.insertSelect() + from + " AND " + newRows.isBehind();
        if (!whole) return insert;
        // The server runs a scalar subquery before it writes anything.
        return insert
                + "\nAND (SELECT throwIf(count() > 0, %s) %s AND NOT (%s)) = 0"
                        .formatted(Sql.string(OVERTAKEN), from, newRows.isBehind());
    }

    private static boolean mustWait(ClickHouseException failure) {
        return failure instanceof ServerException refusal
                && (refusal.code() == Evidence.QUERY_ID_RUNNING
                        || (refusal.code() == THROW_IF
                                && String.valueOf(refusal.getMessage()).startsWith(OVERTAKEN)));
    }

    private Query inTurn(String sql) {
        return query(sql).id(turn).setting("replace_running_query", 0);
    }

    private Query query(String sql) {
        Query query = VersionedTable.reading(db, sql).setting("empty_result_for_aggregation_by_empty_set", 0);
        Map<String, @Nullable Object> values = new HashMap<>(parameters);
        newRows.constants().forEach((name, constant) -> values.put(name, constant.value()));
        values.forEach((name, value) -> {
            if (hasParameter(sql, name)) query.param(name, value);
        });
        return query;
    }

    private static boolean hasParameter(String sql, String name) {
        List<SqlToken> tokens = SqlToken.scan(sql);
        return IntStream.range(1, tokens.size())
                .anyMatch(i ->
                        tokens.get(i - 1).isSymbol('{') && tokens.get(i).text().equals(name));
    }

    private NewRows unsent() {
        if (inDoubt || done) throw new IllegalStateException("this update has been sent; start another");
        return newRows;
    }
}
