package dev.sluice.client;

import dev.sluice.client.column.Block;
import java.util.function.Consumer;

/** An {@code INSERT} that the server has accepted, and that waits for its rows. */
public final class Insert implements AutoCloseable {
    private final Exchange exchange;
    private final Block sample;

    Insert(Exchange exchange) {
        this.exchange = exchange;
        sample = exchange.call(connection -> {
            Block header = connection.nextBlock(Block.EMPTY);
            if (header == null) throw new IllegalArgumentException("the statement has run, and asked for no rows");
            return header;
        });
    }

    /** An empty block of the names and types that the server expects. It may be filled and sent. */
    public Block sample() {
        return sample;
    }

    /**
     * Sends rows.
     *
     * @throws IllegalArgumentException if the names or types are not the sample's, which the server would cast unchecked
     */
    public void send(Block block) {
        if (!block.structure().equals(sample.structure())) {
            throw new IllegalArgumentException(
                    "the insert takes (" + sample.structure() + "), not (" + block.structure() + ")");
        }
        // Columns of unequal length are refused as they are written, so one empty column must not hide the rest.
        if (block.columns().stream().anyMatch(column -> column.size() > 0)) step(connection -> connection.send(block));
    }

    /** Ends the insert, and returns once the server has stored it. */
    public void finish() {
        step(connection -> {
            connection.send(Block.EMPTY);
            while (connection.nextBlock(Block.EMPTY) != null) {}
        });
        exchange.close();
    }

    private void step(Consumer<Connection> step) {
        exchange.call(connection -> {
            try {
                step.accept(connection);
            } catch (ServerException e) {
                // Blocks may still be on their way, and the server would read them as the next request.
                connection.close();
                throw e;
            }
            return this;
        });
    }

    /** Abandons an unfinished insert by closing its socket. An empty block or a Cancel would look like success. */
    @Override
    public void close() {
        exchange.close();
    }
}
