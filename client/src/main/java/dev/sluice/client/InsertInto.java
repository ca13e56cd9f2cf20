package dev.sluice.client;

import dev.sluice.client.column.Block;
import dev.sluice.client.mapping.ColumnWriter;
import dev.sluice.client.proof.InsertSettings;
import dev.sluice.client.sql.TableName;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Inserts into one table. It is immutable and thread-safe: each option returns a copy.
 *
 * <p>An insert that returns has stored its rows once. One that throws {@link IllegalArgumentException} or
 * {@link ConnectionException} has stored none. After {@link ServerException} or {@link UnknownOutcomeException}, some or
 * all may be stored.
 */
public final class InsertInto {
    private final InsertTarget target;
    private final List<String> columns;

    InsertInto(Lender lender, String table) {
        this(new InsertTarget(lender, TableName.parse(table), Map.of(), null), List.of());
    }

    private InsertInto(InsertTarget target, List<String> columns) {
        this.target = target;
        this.columns = columns;
    }

    /** Names the columns that positional rows give. Without this they give all, in the table's order. */
    public InsertInto columns(String... names) {
        return new InsertInto(target, List.of(names));
    }

    /**
     * Changes a setting for these inserts.
     *
     * @throws IllegalArgumentException for one that every insert pins, since it could lose or double rows
     */
    public InsertInto setting(String name, Object value) {
        if (name.equals("async_insert") || name.equals("wait_for_async_insert"))
            throw new IllegalArgumentException(name + " is set by async() or asyncWithoutWaiting()");
        if (InsertSettings.isPinned(name))
            throw new IllegalArgumentException(
                    "every insert pins " + name + "; to choose it, use query(...).openInsert()");
        return with(Map.of(name, value), target.timeout());
    }

    /** Limits the time of each insert as a whole, with its retries and any inquiry after a lost reply. */
    public InsertInto timeout(Duration limit) {
        if (!limit.isPositive()) throw new IllegalArgumentException("a time-out must be positive, not " + limit);
        return with(Map.of(), limit);
    }

    /** Lets the server gather these rows with those of other inserts. A call still returns only once they are stored. */
    public InsertInto async() {
        return with(Map.of("async_insert", 1, "wait_for_async_insert", 1), target.timeout());
    }

    /** As {@link #async}, but a call returns once the server has queued the rows. It may then lose them unnoticed. */
    public InsertInto asyncWithoutWaiting() {
        return with(Map.of("async_insert", 1, "wait_for_async_insert", 0), target.timeout());
    }

    private InsertInto with(Map<String, Object> changed, @Nullable Duration timeout) {
        Map<String, Object> settings = new HashMap<>(target.settings());
        settings.putAll(changed);
        return new InsertInto(
                new InsertTarget(target.lender(), target.table(), Map.copyOf(settings), timeout), columns);
    }

    /**
     * Inserts rows in one block, after checking them all. They are either records or plain objects of one class, whose
     * fields fill the columns of their names, ignoring case and underscores; or positional, each an {@code Object[]} or a
     * {@code List}. The columns that they do not give take their defaults.
     *
     * @throws IllegalArgumentException if a value does not fit its column; {@code null} fits only where NULL does
     */
    public void insert(Collection<?> rows) {
        new RowInsert(target, columns, Long.MAX_VALUE).run(rows::forEach);
    }

    /**
     * Inserts rows like those of {@link #insert(Collection)}, sending a block whenever it has 8 MiB. Once one is sent, a
     * row that does not fit or a failure of the stream is the cause of an {@link UnknownOutcomeException}. It closes the stream.
     */
    public void insert(Stream<?> rows) {
        try (rows) {
            new RowInsert(target, columns, RowInsert.STREAMED_BLOCK_BYTES).run(rows.sequential()::forEachOrdered);
        }
    }

    /**
     * Inserts a block, such as one of a result.
     *
     * @throws IllegalArgumentException if its types are not those of the table's columns of the same names
     */
    public void insert(Block block) {
        if (block.columns().isEmpty()) return;
        try (var insert = new GuardedInsert(target, block.names())) {
            insert.finish(block);
        }
    }

    /**
     * Inserts whole columns in one block. Each is an array or a collection, under its column's exact name. Arrays of
     * primitives are not boxed.
     *
     * @throws IllegalArgumentException if they differ in length, or a value does not fit
     */
    public void insertColumns(Map<String, ?> values) {
        if (values.isEmpty()) throw new IllegalArgumentException("an insert needs at least one column");
        try (var insert = new GuardedInsert(target, List.copyOf(values.keySet()))) {
            ColumnWriter.fill(insert.sample(), values);
            insert.finish(insert.sample());
        }
    }

    /** Asks the server for the columns' types, and starts a batch of positional rows. */
    public Batch batch() {
        try (var insert = new GuardedInsert(target, columns)) {
            return new Batch(target, insert.sample());
        }
    }
}
