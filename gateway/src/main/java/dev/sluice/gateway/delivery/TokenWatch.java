package dev.sluice.gateway.delivery;

import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.tables.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/**
 * A token ends with the table that its request was accepted for. But a queued request can go into that table's successor,
 * so its token is first made to count for any table of the name.
 */
final class TokenWatch {
    private final LocalQueue queue;
    private final String queueName;
    private final String owner;
    private volatile long freedUpTo;

    TokenWatch(LocalQueue queue, String queueName, String owner) {
        this.queue = queue;
        this.queueName = queueName;
        this.owner = owner;
    }

    /** Empty where the rows may outlive the table: in other replicas, on shards, or behind views. */
    static String ownerOf(Table table) {
        return table.isLocalMergeTree() ? table.placement().server() + " " + table.identity() : "";
    }

    /** What must hear of each message before it becomes one of these rows. */
    Consumer<Message> before(Rows rows) {
        return owner.isEmpty() || owner.equals(ownerOf(rows.table())) ? message -> {} : this::free;
    }

    private void free(Message message) {
        try {
            if (message.offset() >= freedUpTo) freedUpTo = queue.disownKeys(queueName);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
