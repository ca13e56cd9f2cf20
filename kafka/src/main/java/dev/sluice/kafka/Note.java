package dev.sluice.kafka;

import dev.sluice.client.sql.Sql;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.RefusedException;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * The metadata of an offset commit. Brokers store it, so every later release must read this format: a version, the topic's id
 * and the rest, between spaces.
 *
 * @param topicId which of all the topics that ever had this name the offset belongs to
 * @param rest {@link #STARTING}, {@link #DELIVERED} or the pipeline's announcement
 */
record Note(String topicId, String rest) {
    /** The partition's first commit, which precedes its entry in the ledger. */
    static final String STARTING = "starting";

    private static final String DELIVERED = "delivered";
    private static final String PREFIX = "sluice-kafka";
    private static final String VERSION = PREFIX + "1";

    static Note of(String topicId, Checkpoint checkpoint) {
        return new Note(topicId, checkpoint.announcement().isEmpty() ? DELIVERED : checkpoint.announcement());
    }

    /** Empty if Sluice did not make the commit, as after an operator's reset. */
    static Optional<Note> parse(String metadata) {
        if (!metadata.startsWith(PREFIX)) return Optional.empty();
        String[] fields = metadata.split(" ", 3);
        if (fields.length < 3 || !fields[0].equals(VERSION))
            throw new RefusedException(
                    "cannot read the offset commit " + Sql.string(metadata) + ": it may come from a newer Sluice");
        return Optional.of(new Note(fields[1], fields[2]));
    }

    boolean isStarting() {
        return rest.equals(STARTING);
    }

    String announcement() {
        return isStarting() || rest.equals(DELIVERED) ? "" : rest;
    }

    OffsetAndMetadata at(long offset) {
        return new OffsetAndMetadata(offset, VERSION + " " + topicId + " " + rest);
    }
}
