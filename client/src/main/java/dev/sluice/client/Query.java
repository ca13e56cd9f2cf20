package dev.sluice.client;

import dev.sluice.client.column.Block;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A statement that has not run yet. Give it parameters and settings, then ask for its result in one of several forms. It
 * belongs to one thread at a time, but for {@link #cancel}.
 *
 * <p>Listeners are called by the thread that reads the result, as it reads. One that throws fails the statement.
 */
public final class Query {
    private final Lender lender;
    private final StatementText text;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final Map<String, Block> tables = new LinkedHashMap<>();
    private @Nullable String id;
    private @Nullable Duration timeout;
    private OptionalLong timedFromNanos = OptionalLong.empty();
    private boolean quiet;
    private Listeners listeners = Listeners.NONE;
    private volatile @Nullable Cancellation running;
    private volatile boolean cancelled;

    Query(Lender lender, StatementText text) {
        this.lender = lender;
        this.text = text;
    }

    /**
     * Gives the value of {@code {name:Type}}.
     *
     * @throws IllegalArgumentException if the statement has no such parameter, or its type cannot hold the value
     */
    public Query param(String name, @Nullable Object value) {
        parameters.put(name, text.parameter(name, value));
        return this;
    }

    /** Changes a setting for this statement. The server refuses one that it does not know. */
    public Query setting(String name, Object value) {
        if (name.isEmpty()) throw new IllegalArgumentException("a setting needs a name");
        settings.put(name, value.toString());
        return this;
    }

    /** Changes several settings for this statement. */
    public Query settings(Map<String, ?> values) {
        values.forEach(this::setting);
        return this;
    }

    /** Sends a block along, which the statement can read as the table {@code name}. */
    public Query table(String name, Block rows) {
        if (name.isEmpty() || rows.columns().isEmpty())
            throw new IllegalArgumentException("a table needs a name and at least one column");
        tables.put(name, rows);
        return this;
    }

    /** Sets the query id, which is a fresh UUID otherwise. The server refuses one that is still running. */
    public Query id(String queryId) {
        if (queryId.isEmpty()) throw new IllegalArgumentException("a query id cannot be empty");
        id = queryId;
        return this;
    }

    /** Limits the time to the end of the result, the wait for a connection and any retries included. */
    public Query timeout(Duration limit) {
        if (!limit.isPositive()) throw new IllegalArgumentException("a time-out must be positive, not " + limit);
        timeout = limit;
        return this;
    }

    /** A time-out that began at {@code startNanos}, for one step of a longer job. */
    Query timeout(Duration limit, long startNanos) {
        timedFromNanos = OptionalLong.of(startNanos);
        return timeout(limit);
    }

    /** Saves the packets of profile events, which are half of those that answer a small insert. */
    Query quiet() {
        quiet = true;
        return this;
    }

    /** Hears the running totals whenever the server reports progress, which is about ten times a second. */
    public Query onProgress(Consumer<? super Summary> listener) {
        listeners = new Listeners(listener, listeners.logs(), listeners.profileEvents());
        return this;
    }

    /** Hears the server's log lines of this level and graver. It sets {@code send_logs_level}. */
    public Query onLog(ServerLog.Level level, Consumer<? super ServerLog> listener) {
        listeners = new Listeners(listeners.progress(), listener, listeners.profileEvents());
        return setting("send_logs_level", level.name().toLowerCase(Locale.ROOT));
    }

    /** Hears the server's counters for the statement. */
    public Query onProfileEvent(Consumer<? super ProfileEvent> listener) {
        listeners = new Listeners(listeners.progress(), listeners.logs(), listener);
        return this;
    }

    /** Runs the statement, drops any rows that it returns, and tells what work it was. */
    public Summary execute() {
        try (Result result = blocks()) {
            while (result.next() != null) {}
            return result.summary();
        }
    }

    /**
     * The only row, as in {@link #stream}.
     *
     * @throws IllegalArgumentException if there is no row or more than one, or the value is NULL
     */
    public <T> T one(Class<T> type) {
        try (Result result = blocks()) {
            return new RowSpliterator<>(result, type).one();
        }
    }

    /** All rows, as in {@link #stream}. */
    public <T> List<T> list(Class<T> type) {
        try (Result result = blocks()) {
            return new RowSpliterator<>(result, type).list();
        }
    }

    /**
     * The rows, read a block at a time. Close the stream unless it is read to its end.
     *
     * @param type {@link Row}; a record or a plain class, whose fields find their columns by name, ignoring case and
     *     underscores; or the class of the only column
     */
    public <T> Stream<T> stream(Class<T> type) {
        Result result = blocks();
        return StreamSupport.stream(new RowSpliterator<>(result, type), false).onClose(result::close);
    }

    /** The rows, read a block at a time. Close the stream unless it is read to its end. */
    public Stream<Row> rows() {
        return stream(Row.class);
    }

    /** The result as blocks of columns. Close it unless it is read to its end. */
    public Result blocks() {
        return start(text.isRead(), exchange -> {
            // The only block that an INSERT gets is the sample, after which the server would wait for rows.
            if (text.isInsert() && exchange.call(connection -> connection.nextBlock(Block.EMPTY) != null)) {
                exchange.close();
                throw new IllegalArgumentException("this INSERT has no rows in its text");
            }
            return new Result(exchange);
        });
    }

    /** Starts an {@code INSERT} that has no rows in its text, and waits until the server asks for them. */
    public Insert openInsert() {
        return openInsert(Block.EMPTY);
    }

    /** The sample takes the columns of {@code reusable} that suit it. */
    Insert openInsert(Block reusable) {
        if (!text.isInsert()) throw new IllegalArgumentException("the statement is not an INSERT");
        return start(text.awaitsRows(), exchange -> new Insert(exchange, reusable));
    }

    /**
     * Stops this query's latest run, from any thread, and refuses later ones. The call that runs it throws a {@link
     * ConnectionException}. A statement with effects may have had them all the same.
     */
    public void cancel() {
        cancelled = true;
        Cancellation latest = running;
        if (latest != null) latest.cancel();
    }

    /** Sends the statement, and lets {@code opening} read the start of its reply. */
    private <T> T start(boolean repeatable, Function<Exchange, T> opening) {
        var cancellation = new Cancellation(timeout, timedFromNanos.orElse(System.nanoTime()));
        running = cancellation;
        if (cancelled) cancellation.cancel();
        Retries retries = lender.retries();
        return retries.run(repeatable, cancellation, retry -> {
            var request = new Request(
                    id != null ? id : QueryIds.next(),
                    text,
                    settings,
                    parameters,
                    tables,
                    TraceContext.current(),
                    quiet);
            // Where a retry can make up for a dead socket, the statement itself serves as the ping.
            boolean proven = !repeatable || retry > 0 || retries.limit() == 0;
            return opening.apply(Exchange.start(lender, proven, request, listeners, cancellation));
        });
    }
}
