package dev.sluice.client;

import dev.sluice.client.column.Block;
import java.util.function.Consumer;

/** An {@code INSERT} that the server has accepted, and that waits for its rows. */
public final class Insert implements AutoCloseable {
    private final Exchange exchange;
    private final Block sample;

    Insert(Exchange exchange, Block reusable) {
        this.exchange = exchange;
        sample = exchange.call(connection -> {
            Block header = connection.nextBlock(reusable);
            if (header == null) throw new IllegalArgumentException("the statement has run, and asked for no rows");
            return header;
        });
    }

    /** An empty block of the names and types that the server expects. It may be filled and sent. */
    public Block sample() {
        return sample;
    }

    /** The server's description of all the table's columns, or nothing if it sent none. */
    String tableColumns() {
        return exchange.reply().tableColumns();
    }

    /**
     * Sends rows.
     *
     * @throws IllegalArgumentException if the names or types are not the sample's, which the server would cast unchecked,
     *     or the columns differ in length
     */
    public void send(Block block) {
        check(block);
        if (block.rows() > 0) step(connection -> connection.send(block, false));
    }

    /** Refuses a block before any of it is sent. */
    void check(Block block) {
        if (!block.hasStructureOf(sample)) {
            throw new IllegalArgumentException(
                    "the insert takes (" + sample.structure() + "), not (" + block.structure() + ")");
        }
        for (int i = 1; i < block.columns().size(); i++) {
            int size = block.columns().get(i).size();
            if (size != block.rows())
                throw new IllegalArgumentException("column %s has %d values, but column %s has %d"
                        .formatted(block.names().get(i), size, block.names().getFirst(), block.rows()));
        }
    }

    /** Ends the insert, and returns once the server has stored it. */
    public void finish() {
        finishWith(Block.EMPTY);
    }

    /** Ends the insert with a block that has been checked. */
    void finishWith(Block last) {
        step(connection -> {
            connection.send(last, true);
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
