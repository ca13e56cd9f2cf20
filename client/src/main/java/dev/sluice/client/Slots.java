package dev.sluice.client;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** A fair semaphore whose wait a {@link Cancellation} can end. */
final class Slots {
    private final ReentrantLock lock = new ReentrantLock();
    private final SequencedSet<CountDownLatch> waiters = new LinkedHashSet<>();
    private final int size;
    private int taken;

    Slots(int size) {
        this.size = size;
    }

    /** Takes a slot, or returns false after {@code limit}. Throws, holding none, if the caller gave up while waiting. */
    boolean take(Duration limit, Cancellation cancellation) {
        CountDownLatch turn;
        lock.lock();
        try {
            if (taken < size) {
                taken++;
                return true;
            }
            turn = new CountDownLatch(1);
            waiters.add(turn);
        } finally {
            lock.unlock();
        }
        cancellation.await(turn, limit);
        boolean granted = !leave(turn);
        try {
            cancellation.check();
        } catch (ConnectionException e) {
            if (granted) release();
            throw e;
        }
        return granted;
    }

    /** Whether the waiter was still in the queue. One that is not has been handed a slot. */
    private boolean leave(CountDownLatch turn) {
        lock.lock();
        try {
            return waiters.remove(turn);
        } finally {
            lock.unlock();
        }
    }

    void release() {
        lock.lock();
        try {
            if (waiters.isEmpty()) taken--;
            else waiters.removeFirst().countDown();
        } finally {
            lock.unlock();
        }
    }

    record Usage(int taken, int waiting) {}

    Usage usage() {
        lock.lock();
        try {
            return new Usage(taken, waiters.size());
        } finally {
            lock.unlock();
        }
    }
}
