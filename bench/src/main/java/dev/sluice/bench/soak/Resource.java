package dev.sluice.bench.soak;

import dev.sluice.bench.Median;
import dev.sluice.bench.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a process could leak, as seen from outside it. */
enum Resource {
    HEAP("Heap after GC, MB", 2),
    RESIDENT("RSS, MB", 20),
    THREADS("Threads", 3),
    DESCRIPTORS("Descriptors", 10),
    STATE("State folder, MB", 1);

    final String title;
    /** Growth up to this is noise, or the compiler's work. */
    final double allowance;

    Resource(String title, double allowance) {
        this.title = title;
        this.allowance = allowance;
    }

    double measure(long pid, Path state) throws IOException, InterruptedException {
        Path process = Path.of("/proc/" + pid);
        return switch (this) {
            case HEAP -> number(liveObjects(pid), "Total\\s+\\d+") / 1e6;
            case RESIDENT -> number(Files.readString(process.resolve("status")), "VmRSS:") * 1024 / 1e6;
            case THREADS -> number(Files.readString(process.resolve("status")), "Threads:");
            case DESCRIPTORS -> files(process.resolve("fd")).size();
            case STATE ->
                files(state).stream().mapToLong(file -> file.toFile().length()).sum() / 1e6;
        };
    }

    /** How much higher the median of the last quarter is than that of the second. The first is the warm-up. */
    static double growth(List<Double> samples) {
        int quarter = samples.size() / 4;
        return Median.of(samples.subList(samples.size() - quarter, samples.size()))
                - Median.of(samples.subList(quarter, 2 * quarter));
    }

    boolean isFlat(List<Double> samples) {
        return growth(samples) <= allowance;
    }

    /** Counting them takes a full collection. */
    private static String liveObjects(long pid) throws IOException, InterruptedException {
        return Processes.output(Processes.jdkTool("jcmd"), Long.toString(pid), "GC.class_histogram");
    }

    private static double number(String text, String label) throws IOException {
        Matcher line = Pattern.compile("(?m)^" + label + "\\s+(\\d+)").matcher(text);
        if (!line.find()) throw new IOException("no " + label + " in: " + text);
        return Double.parseDouble(line.group(1));
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
