package dev.sluice.bench.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Posts one body again and again with wrk, from one thread. */
record Wrk(Path script, String target) {
    /** @param errors the requests that failed, or got a status of 400 or more */
    record Run(long requests, double perSecond, double p99Millis, long errors) {}

    static Wrk posting(String body, String target, Path dir) throws IOException {
        Path file = Files.writeString(Files.createTempFile(dir, "body", ""), body);
        String text = """
                wrk.method = "POST"
                wrk.body = io.open([==[%s]==], "rb"):read("*a")
                function done(run, latency)
                  local e = run.errors
                  print("result", run.requests, run.duration, latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout)
                end
                """.formatted(file);
        return new Wrk(Files.writeString(Files.createTempFile(dir, "post", ".lua"), text), target);
    }

    Run run(int port, int connections, int seconds) throws IOException, InterruptedException {
        String url = "http://127.0.0.1:" + port + target;
        Process wrk = new ProcessBuilder(
                        "wrk", "-t1", "-c" + connections, "-d" + seconds, "--timeout=30", "-s", script.toString(), url)
                .redirectErrorStream(true)
                .start();
        String output = new String(wrk.getInputStream().readAllBytes(), UTF_8);
        if (wrk.waitFor() != 0) throw new IOException("wrk failed: " + output);
        String[] fields = output.substring(output.lastIndexOf("result")).strip().split("\t", -1);
        long requests = Long.parseLong(fields[1]);
        return new Run(
                requests,
                1e6 * requests / Long.parseLong(fields[2]),
                Double.parseDouble(fields[3]) / 1000,
                Long.parseLong(fields[4]));
    }
}
