package dev.sluice.client;

import dev.sluice.client.column.Block;
import java.lang.ref.SoftReference;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The buffers of the last large insert, kept for the next one like it: growing them anew costs more than filling them.
 * The garbage collector takes them when memory is short.
 */
final class SpareBlock {
    private static final long LEAST_BYTES = 64 << 10;
    private static final long MOST_BYTES = 256 << 20;
    private static final AtomicReference<@Nullable SoftReference<Block>> SPARE = new AtomicReference<>();

    private SpareBlock() {}

    /** An empty block with the columns of the empty {@code sample}, which is the answer if none is spare. */
    static Block like(Block sample) {
        SoftReference<Block> kept = SPARE.get();
        Block spare = kept == null ? null : kept.get();
        return spare != null && isLike(spare, sample) && SPARE.compareAndSet(kept, null) ? spare : sample;
    }

    /** Takes a block that its caller will not touch again. */
    static void keep(Block block) {
        long bytes = block.footprint();
        if (bytes < LEAST_BYTES || bytes > MOST_BYTES) return;
        block.truncate(0);
        SPARE.set(new SoftReference<>(block));
    }

    private static boolean isLike(Block spare, Block sample) {
        if (!spare.hasStructureOf(sample)) return false;
        for (int i = 0; i < sample.columns().size(); i++) {
            if (!spare.columns()
                    .get(i)
                    .serverZone()
                    .equals(sample.columns().get(i).serverZone())) return false;
        }
        return true;
    }
}
