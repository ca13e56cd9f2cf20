package dev.sluice.client;

import dev.sluice.client.column.Block;
import dev.sluice.client.mapping.RowWriter;
import org.jspecify.annotations.Nullable;

/**
 * Rows that wait in memory for {@link #flush}. It holds no connection between calls, and belongs to one thread at a time.
 *
 * {@snippet :
 * try (var batch = db.batch("bets", "bet_id", "amount")) {
 *     batch.append(1L, BigDecimal.TEN);
 *     batch.flush();
 * }
 * }
 */
public final class Batch implements AutoCloseable {
    private final InsertTarget target;
    private final Block block;
    private final RowWriter writer;
    /** The failure after which the rows may be stored, so that another flush could double them. */
    private @Nullable RuntimeException doubt;

    private boolean closed;

    Batch(InsertTarget target, Block block) {
        this.target = target;
        this.block = block;
        writer = RowWriter.positional(block);
    }

    /**
     * Adds a row, with a value for each column.
     *
     * @throws IllegalArgumentException if it does not fit; the batch is then as it was
     */
    public void append(@Nullable Object... values) {
        checkUsable();
        writer.append(values, block.rows() + 1L);
    }

    /** The number of rows that wait. */
    public int rows() {
        return block.rows();
    }

    /** About how many bytes the waiting rows take, before compression. */
    public long byteSize() {
        return block.byteSize();
    }

    /**
     * Sends the waiting rows as one insert, and returns once they are stored. If it fails before sending them, they stay
     * and it may be called again. If it fails later, they may be stored, and the batch refuses all but {@link #abort}.
     */
    public void flush() {
        checkUsable();
        if (block.rows() == 0) return;
        try (var insert = new GuardedInsert(target, block.names())) {
            try {
                insert.finish(block);
            } catch (RuntimeException e) {
                if (insert.hasSent()) doubt = e;
                else if (e instanceof IllegalArgumentException)
                    throw new IllegalArgumentException(
                            target.table() + " was altered since the batch was made, so append its rows to a new one: "
                                    + e.getMessage(),
                            e);
                throw e;
            }
            block.truncate(0);
        }
    }

    /** Drops the waiting rows. The batch can then be closed, or used again. */
    public void abort() {
        block.truncate(0);
        doubt = null;
    }

    private void checkUsable() {
        if (closed) throw new IllegalStateException("the batch is closed");
        if (doubt != null)
            throw new IllegalStateException(
                    "the last flush failed after sending its rows, which may be stored; call abort() to drop them",
                    doubt);
    }

    /**
     * Ends the batch, and sends nothing. A second call does nothing.
     *
     * @throws IllegalStateException if rows were neither flushed nor aborted
     */
    @Override
    public void close() {
        if (closed) return;
        closed = true;
        if (block.rows() > 0)
            throw new IllegalStateException(
                    "the batch for %s was closed with %d unflushed rows; call flush() or abort()"
                            .formatted(target.table(), block.rows()));
    }
}
