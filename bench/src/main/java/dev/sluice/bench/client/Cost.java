package dev.sluice.bench.client;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.sun.management.ThreadMXBean;
import dev.sluice.bench.Median;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What a task took of this whole process: its collector and compiler count too. */
record Cost(double cpuMillis, double allocatedMegabytes, double wallMillis) {
    private static final int CLOCK_PROCESS_CPUTIME_ID = 2;
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    // The JDK's own figure for the process moves in steps of 10 ms.
    private static final MethodHandle CLOCK_GETTIME = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("clock_gettime"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS));

    static Cost of(Contender.Task task) throws Exception {
        long allocated = THREADS.getTotalThreadAllocatedBytes();
        long cpu = cpuNanos();
        long start = System.nanoTime();
        task.run();
        long wall = System.nanoTime() - start;
        return new Cost(
                (cpuNanos() - cpu) / 1e6, (THREADS.getTotalThreadAllocatedBytes() - allocated) / 1e6, wall / 1e6);
    }

    static Cost median(List<Cost> costs) {
        return new Cost(
                median(costs, Cost::cpuMillis),
                median(costs, Cost::allocatedMegabytes),
                median(costs, Cost::wallMillis));
    }

    private static double median(List<Cost> costs, ToDoubleFunction<Cost> figure) {
        return figure.applyAsDouble(Median.of(costs, figure));
    }

    private static long cpuNanos() {
        try (var arena = Arena.ofConfined()) {
            MemorySegment time = arena.allocate(JAVA_LONG, 2);
            if ((int) CLOCK_GETTIME.invokeExact(CLOCK_PROCESS_CPUTIME_ID, time) != 0)
                throw new IllegalStateException("clock_gettime failed");
            return time.getAtIndex(JAVA_LONG, 0) * 1_000_000_000 + time.getAtIndex(JAVA_LONG, 1);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot read the process's CPU time", e);
        }
    }
}
