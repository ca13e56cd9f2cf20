package dev.sluice.client;

import dev.sluice.client.column.Block;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a statement, a block at a time. It holds a connection until it ends or is closed. */
public final class Result implements AutoCloseable {
    private final Exchange exchange;
    private Block current = Block.EMPTY;
    private boolean pending;
    private boolean ended;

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

    private boolean advance() {
        while (!ended) {
            Block block = exchange.<@Nullable Block>call(connection -> connection.nextBlock(current));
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

    /** Stops the statement, if it still runs. */
    @Override
    public void close() {
        exchange.close();
    }
}
