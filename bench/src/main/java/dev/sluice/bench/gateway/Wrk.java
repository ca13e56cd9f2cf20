package dev.sluice.bench.gateway;

import dev.sluice.bench.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Posts one body of so many rows again and again with wrk, from one thread. */
record Wrk(Path script, int rows, String target) {
    record Run(long requests, double perSecond, double p99Millis) {}

    static Wrk posting(Path body, int rows, String target) throws IOException {
        String text = """
                wrk.method = "POST"
                wrk.body = io.open([==[%s]==], "rb"):read("*a")
                function done(run, latency)
                  local e = run.errors
                  print("result", run.requests, run.duration, latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout)
                end
                """.formatted(body);
        return new Wrk(Files.writeString(Path.of(body + ".lua"), text), rows, target);
    }

    boolean isForAPipeline() {
        return target.startsWith("/pipelines/");
    }

    /** @throws IOException if any request fails */
    Run run(int port, int connections, int seconds) throws IOException, InterruptedException {
        String output = Processes.output(
                "wrk",
                "-t1",
                "-c" + connections,
                "-d" + seconds,
                "--timeout=30",
                "-s",
                script.toString(),
                "http://127.0.0.1:" + port + target);
        String[] fields = output.substring(output.lastIndexOf("result")).strip().split("\t", -1);
        if (!fields[4].equals("0")) throw new IOException(fields[4] + " requests failed: " + output);
        long requests = Long.parseLong(fields[1]);
        return new Run(requests, 1e6 * requests / Long.parseLong(fields[2]), Double.parseDouble(fields[3]) / 1000);
    }
}
