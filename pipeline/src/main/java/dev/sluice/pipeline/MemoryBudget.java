package dev.sluice.pipeline;

import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** The memory that all batches may take together. While it is tight, batches are cut early and no new one starts. */
public final class MemoryBudget {
    /** Two fifths of the heap. That holds two full batches, and leaves room for a buffer that is being copied to a larger one. */
    static final MemoryBudget PROCESS = new MemoryBudget(Runtime.getRuntime().maxMemory() / 5 * 2);

    private final long limit;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition released = lock.newCondition();
    private volatile long used;

    public MemoryBudget(long bytes) {
        if (bytes < 1) throw new IllegalArgumentException("a memory budget must be positive");
        limit = bytes;
    }

    /** The bytes that batches hold now. */
    public long used() {
        return used;
    }

    boolean isSpent() {
        return used >= limit;
    }

    /** The last third is kept for batches that have started, so that they reach a useful size. */
    boolean isTight() {
        return used > limit - limit / 3;
    }

    /** Whether buffers that are only kept for reuse should go. */
    boolean isWanted() {
        lock.lock();
        try {
            return isSpent() || lock.hasWaiters(released);
        } finally {
            lock.unlock();
        }
    }

    /** A claim on the budget, for one batch. */
    final class Lease {
        private long held;

        /** Takes {@code bytes} once the budget is not tight and has them, or gives up after {@code wait}. */
        boolean acquire(long bytes, Duration wait) throws InterruptedException {
            lock.lock();
            try {
                for (long nanos = wait.toNanos(); used > held && (isTight() || used + bytes > limit); ) {
                    if (nanos <= 0) return false;
                    nanos = released.awaitNanos(nanos);
                }
                resize(bytes);
                return true;
            } finally {
                lock.unlock();
            }
        }

        /** Records what the batch really takes. It never waits, because the memory is taken already. */
        @SuppressWarnings("NonAtomicVolatileUpdate") // The lock is held; only readers go without it.
        void resize(long bytes) {
            lock.lock();
            try {
                used += bytes - held;
                if (bytes < held) released.signalAll();
                held = bytes;
            } finally {
                lock.unlock();
            }
        }
    }
}
