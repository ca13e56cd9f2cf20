package dev.sluice.client;

import dev.sluice.client.column.Block;
import java.lang.ref.SoftReference;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The columns of the last large insert and of the last small one, kept for the next like each: making and growing them anew
 * costs more than filling them. The garbage collector takes the large one when memory is short.
 */
final class SpareBlock {
    private static final long LEAST_LARGE_BYTES = 64 << 10;
    private static final long MOST_BYTES = 256 << 20;
    private static final AtomicReference<Block> SMALL = new AtomicReference<>(Block.EMPTY);
    private static final AtomicReference<@Nullable SoftReference<Block>> LARGE = new AtomicReference<>();

    private SpareBlock() {}

    /** Empty columns of any types, which are now the caller's. */
    static Block takeSmall() {
        return SMALL.getAndSet(Block.EMPTY);
    }

    /**
     * An empty block with the columns of the empty {@code sample}, which is the answer if no large one is spare. Otherwise
     * the caller may use only the sample's names and types.
     */
    static Block like(Block sample) {
        SoftReference<Block> kept = LARGE.get();
        Block spare = kept == null ? null : kept.get();
        if (spare == null || !isLike(spare, sample) || !LARGE.compareAndSet(kept, null)) return sample;
        keep(sample);
        return spare;
    }

    /** Takes a block that its caller will not touch again. */
    static void keep(Block block) {
        long bytes = block.footprint();
        if (bytes > MOST_BYTES) return;
        block.truncate(0);
        if (bytes < LEAST_LARGE_BYTES) SMALL.set(block);
        else LARGE.set(new SoftReference<>(block));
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
