package dev.sluice.pipeline.source;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Logs of messages, one for each partition, that can be read again, and a durable note of how far each is delivered.
 *
 * <p>An offset must mean the same message for as long as it is not delivered. A pipeline calls {@link #checkpoints},
 * then {@link #seek}, then {@link #next} from one thread, while another calls {@link #reread} and {@link #save}.
 *
 * <p>An {@link IOException} pauses the pipeline, which tries again. After a {@link ReassignedException} it
 * starts over with {@link #checkpoints}. Any other exception ends it.
 */
public interface Source {
    /** The checkpoint last saved for each partition that has one. */
    List<Checkpoint> checkpoints() throws IOException;

    /** Makes {@link #next} go on from these offsets. A partition that is not named starts at its beginning. */
    void seek(Map<String, Long> offsets) throws IOException;

    /** The next message, which is valid until the next call, or null if none came within {@code wait}. */
    @Nullable
    Message next(Duration wait) throws IOException, InterruptedException;

    /** Whether {@link #next} has returned the last message that there will ever be. */
    boolean isExhausted();

    /** Passes the messages of a range to {@code reader} again, in order. */
    void reread(Range range, Consumer<Message> reader) throws IOException;

    /**
     * Stores checkpoints, and returns only when all of them would survive a power cut. If it fails, any of them may be
     * stored. Messages before a saved offset are never asked for again.
     */
    void save(List<Checkpoint> checkpoints) throws IOException;

    /**
     * For a source whose partitions can go to other pipelines: throws if they are no longer the ones of the last {@link
     * #checkpoints}. So must {@link #next} and {@link #save} from then on; above all, nothing more may be announced.
     *
     * @throws ReassignedException if they have changed
     */
    default void checkAssignment() {}

    /** How many messages lie beyond the saved checkpoints, if that is known. A monitor calls it often, from any thread. */
    default OptionalLong lag() {
        return OptionalLong.empty();
    }
}
