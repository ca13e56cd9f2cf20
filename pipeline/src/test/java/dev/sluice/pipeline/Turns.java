package dev.sluice.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs tasks on threads of their own, one at a time, so that a seed decides how their steps interleave. */
final class Turns {
    interface Task {
        void run(int index) throws InterruptedException;
    }

    private final Random random;
    private final Semaphore[] permits;
    private final List<Integer> unfinished = new ArrayList<>();
    private Throwable failure;

    Turns(int tasks, Random random) {
        this.random = random;
        permits = Stream.generate(() -> new Semaphore(0)).limit(tasks).toArray(Semaphore[]::new);
        IntStream.range(0, tasks).forEach(unfinished::add);
    }

    /** Returns when all have ended, and throws the first failure. */
    void run(Task task) throws InterruptedException {
        List<Thread> threads = unfinished.stream()
                .map(index -> Thread.startVirtualThread(() -> run(task, index)))
                .toList();
        permits[0].release();
        for (Thread thread : threads) thread.join();
        if (failure instanceof Error error) throw error;
        if (failure != null) throw new IllegalStateException(failure);
    }

    private void run(Task task, int index) {
        try {
            await(index);
            task.run(index);
        } catch (InterruptedException | RuntimeException | Error e) {
            if (failure == null) failure = e;
        } finally {
            unfinished.removeIf(each -> each == index);
            if (!unfinished.isEmpty()) permits[unfinished.getFirst()].release();
        }
    }

    /** Gives the turn to one of the tasks that are ready, which may be the caller's own. */
    void pass(int index, IntPredicate isReady) {
        List<Integer> ready = unfinished.stream().filter(isReady::test).toList();
        if (ready.isEmpty()) return;
        permits[ready.get(random.nextInt(ready.size()))].release();
        await(index);
    }

    private void await(int index) {
        permits[index].acquireUninterruptibly();
        if (failure != null) throw new CancellationException();
    }
}
