package dev.sluice.client;

import dev.sluice.client.column.Block;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of a statement, a block at a time. It holds a connection until it ends or is closed. */
public final class Result implements AutoCloseable {
    private final Exchange exchange;
    private Block current = Block.EMPTY;
    private boolean pending;
    private boolean ended;
    private boolean reusesBuffers = true;

    Result(Exchange exchange) {
        this.exchange = exchange;
        pending = advance();
    }

    /** The columns' names, also when there are no rows. */
    public List<String> names() {
        return current.names();
    }

    /** The next block that has rows, or null at the end. Its buffers are reused, so it is valid until the next call. */
    public @Nullable Block next() {
        boolean found = pending || advance();
        pending = false;
        return found ? current : null;
    }

    /** Gives each block buffers of its own, so that it stays valid. */
    void keepBlocks() {
        reusesBuffers = false;
    }

    private boolean advance() {
        while (!ended) {
            Block block = exchange.<@Nullable Block>call(
                    connection -> connection.nextBlock(reusesBuffers ? current : Block.EMPTY));
            if (block == null) {
                ended = true;
                exchange.close();
            } else if (!block.columns().isEmpty()) {
                current = block;
                if (block.rows() > 0) return true;
            }
        }
        return false;
    }

    /** The server's account of its work so far, which is complete once {@link #next} has returned null. */
    public Summary summary() {
        return exchange.summary();
    }

    /**
     * The row of {@code WITH TOTALS}, if the statement has one.
     *
     * @throws IllegalStateException until {@link #next} has returned null, since it comes after the rows
     */
    public Optional<Block> totals() {
        return Optional.ofNullable(endedReply().totals());
    }

    /**
     * With the setting {@code extremes}, two rows: each column's least value, then its greatest.
     *
     * @throws IllegalStateException until {@link #next} has returned null, since they come after the rows
     */
    public Optional<Block> extremes() {
        return Optional.ofNullable(endedReply().extremes());
    }

    private Reply endedReply() {
        if (!ended) throw new IllegalStateException("totals and extremes come after the rows; read those first");
        return exchange.reply();
    }

    /** Stops the statement, from any thread. Unless the result has ended, {@link #next} throws before its end. */
    public void cancel() {
        exchange.cancel();
    }

    /** Stops the statement, if it still runs. From another thread, use {@link #cancel}. */
    @Override
    public void close() {
        exchange.close();
    }
}
