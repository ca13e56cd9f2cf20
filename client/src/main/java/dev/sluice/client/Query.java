package dev.sluice.client;

import dev.sluice.client.column.Block;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A statement that has not run yet. Give it parameters and settings, then ask for its result in one of several forms. */
public final class Query {
    private final Lender lender;
    private final StatementText text;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final Map<String, Block> tables = new LinkedHashMap<>();
    private @Nullable String id;
    private @Nullable Duration timeout;

    Query(Lender lender, String sql) {
        this.lender = lender;
        text = new StatementText(sql);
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

    /** Sets the query id, which is random otherwise. The server refuses one that is still running. */
    public Query id(String queryId) {
        id = queryId;
        return this;
    }

    /** Limits the time from sending the statement to the end of its result. */
    public Query timeout(Duration limit) {
        if (!limit.isPositive()) throw new IllegalArgumentException("a time-out must be positive, not " + limit);
        timeout = limit;
        return this;
    }

    /** Runs the statement and drops any rows that it returns. */
    public void execute() {
        try (Result result = blocks()) {
            while (result.next() != null) {}
        }
    }

    /** The only row, as a record or as the value of its only column. */
    public <T> T one(Class<T> type) {
        try (Stream<T> rows = stream(type)) {
            Iterator<T> iterator = rows.iterator();
            if (!iterator.hasNext()) throw new IllegalArgumentException("expected one row, but the result has none");
            T row = iterator.next();
            if (iterator.hasNext()) throw new IllegalArgumentException("expected one row, but the result has more");
            if (row == null) throw new IllegalArgumentException("expected a value, but the result is NULL");
            return row;
        }
    }

    /** All rows, as records or as the values of their only column. */
    public <T> List<T> list(Class<T> type) {
        try (Stream<T> rows = stream(type)) {
            return rows.toList();
        }
    }

    /** The rows, read a block at a time. Close the stream unless it is read to its end. */
    public <T> Stream<T> stream(Class<T> type) {
        Result result = blocks();
        return StreamSupport.stream(new RowSpliterator<>(result, type), false).onClose(result::close);
    }

    /** The result as blocks of columns. Close it unless it is read to its end. */
    public Result blocks() {
        Exchange exchange = start();
        // The only block that an INSERT gets is the sample, after which the server would wait for rows.
        if (text.isInsert() && exchange.call(connection -> connection.nextBlock(Block.EMPTY) != null)) {
            exchange.close();
            throw new IllegalArgumentException("this INSERT has no rows in its text");
        }
        return new Result(exchange);
    }

    /** Starts an {@code INSERT} that has no rows in its text, and waits until the server asks for them. */
    public Insert openInsert() {
        if (!text.isInsert()) throw new IllegalArgumentException("the statement is not an INSERT");
        return new Insert(start());
    }

    private Exchange start() {
        var request =
                new Request(id != null ? id : UUID.randomUUID().toString(), text.sql(), settings, parameters, tables);
        var exchange = new Exchange(lender, timeout);
        return exchange.call(connection -> {
            if (text.changesSession()) connection.markChanged();
            connection.start(request);
            return exchange;
        });
    }
}
