package dev.sluice.client;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.column.Block;
import dev.sluice.client.mapping.RecordShape;
import dev.sluice.client.mapping.RowWriter;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One insert of rows: the first row decides the columns and opens it, and full blocks are sent as they fill. */
final class RowInsert implements AutoCloseable {
    static final long STREAMED_BLOCK_BYTES = 8 << 20;
    private static final int MOST_ROWS_UNMEASURED = 256;

    private final InsertTarget target;
    private final List<String> positionalColumns;
    private final long blockBytes;
    private @Nullable GuardedInsert insert;
    private @Nullable RowWriter writer;
    private Block block = Block.EMPTY;
    private long rows;
    private long nextMeasuredRow;

    RowInsert(InsertTarget target, List<String> positionalColumns, long blockBytes) {
        this.target = target;
        this.positionalColumns = positionalColumns;
        this.blockBytes = blockBytes;
        nextMeasuredRow = blockBytes == Long.MAX_VALUE ? Long.MAX_VALUE : 1;
    }

    /** Inserts the rows that {@code source} hands to its argument. */
    void run(Consumer<Consumer<@Nullable Object>> source) {
        try (this) {
            try {
                source.accept(this::add);
            } catch (Throwable e) { // Errors too, and the checked exceptions that other JVM languages throw freely.
                if (insert != null && insert.hasSent()) throw insert.failureAfterSending(e);
                throw e;
            }
            if (insert != null) insert.finish(block);
        }
    }

    private void add(@Nullable Object row) {
        if (writer == null) writer = open(row);
        writer.append(row, ++rows);
        if (rows >= nextMeasuredRow) sendIfFull();
    }

    private RowWriter open(@Nullable Object first) {
        Class<?> type = first == null ? Void.class : first.getClass();
        boolean positional = first instanceof Object[] || first instanceof List;
        if (first instanceof Row)
            throw new IllegalArgumentException(
                    "row 1 is a Row, which is only for reading; read the result as records, or insert its blocks()");
        if (!positional && !RecordShape.describes(type))
            throw new IllegalArgumentException("row 1 is " + (first == null ? "null" : "a " + type.getSimpleName())
                    + ", not a record, a plain object, an Object[] or a List");
        if (!positional && !positionalColumns.isEmpty())
            throw new IllegalArgumentException(
                    "columns(...) is for positional rows; a " + type.getSimpleName() + " names its own");
        insert = positional
                ? new GuardedInsert(target, positionalColumns)
                : target.lender().recordStatements().open(target, RecordShape.of(type));
        block = SpareBlock.like(insert.sample());
        return positional ? RowWriter.positional(block) : RecordShape.of(type).writer(block);
    }

    /** Measuring a block costs more than adding a row, so it is done when half of the room that was left may be used. */
    private void sendIfFull() {
        long bytes = block.byteSize();
        long rowsThatFit = (blockBytes - bytes) / (bytes / block.rows() + 1);
        nextMeasuredRow = rows + Math.clamp(Math.min(rows, rowsThatFit / 2), 1, MOST_ROWS_UNMEASURED);
        if (bytes < blockBytes) return;
        requireNonNull(insert).send(block);
        block.truncate(0);
    }

    @Override
    public void close() {
        if (insert != null) insert.close();
        SpareBlock.keep(block);
    }
}
