package dev.sluice.pipeline;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Passes cuts from the thread that decodes to the one that delivers. The first stays at most one cut ahead. */
final class Handoff {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Deque<Shipment> waiting = new ArrayDeque<>();
    private boolean closed;

    /** Queues the shipments, and waits until they are all taken. Says whether more are wanted. */
    boolean put(List<Shipment> shipments) throws InterruptedException {
        lock.lock();
        try {
            waiting.addAll(shipments);
            changed.signalAll();
            while (!waiting.isEmpty() && !closed) changed.await();
            return !closed;
        } finally {
            lock.unlock();
        }
    }

    /** The next shipment, or null once it is closed and empty. */
    @Nullable
    Shipment take() throws InterruptedException {
        lock.lock();
        try {
            while (waiting.isEmpty() && !closed) changed.await();
            changed.signalAll();
            return waiting.poll();
        } finally {
            lock.unlock();
        }
    }

    /** Frees the memory of the waiting shipments, which will be read again in their turn. */
    void dropBatches() {
        lock.lock();
        try {
            waiting.forEach(Shipment::dropBatch);
        } finally {
            lock.unlock();
        }
    }

    /** Drops the waiting shipments for good. */
    void clear() {
        lock.lock();
        try {
            dropBatches();
            waiting.clear();
        } finally {
            lock.unlock();
        }
    }

    void open() {
        setClosed(false);
    }

    void close() {
        setClosed(true);
    }

    private void setClosed(boolean value) {
        lock.lock();
        try {
            closed = value;
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
