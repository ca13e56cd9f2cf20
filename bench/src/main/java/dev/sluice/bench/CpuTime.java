package dev.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Processor time in seconds, user and system together, as Linux counts it. */
public final class CpuTime {
    private static final double TICKS_PER_SECOND = 100;

    private CpuTime() {}

    public static double of(long pid) throws IOException {
        return seconds(pid, 14);
    }

    public static double ofEndedChildren() throws IOException {
        return seconds(ProcessHandle.current().pid(), 16);
    }

    /** Fields are numbered as in proc(5). The second is a name in brackets, which may hold spaces. */
    private static double seconds(long pid, int userField) throws IOException {
        String stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
        String[] fromThird = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(fromThird[userField - 3]) + Long.parseLong(fromThird[userField - 2])) / TICKS_PER_SECOND;
    }
}
