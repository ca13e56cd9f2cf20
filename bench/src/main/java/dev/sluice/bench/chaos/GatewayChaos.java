package dev.sluice.bench.chaos;

import dev.sluice.app.demo.Bets;
import dev.sluice.bench.gateway.GatewayProcess;
import dev.sluice.embedded.FaultProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Sends small inserts in three formats to the gateway, under the faults of {@link QueueChaos}. */
public final class GatewayChaos {
    private static final List<String> FORMATS = List.of("JSONEachRow", "CSV", "Values");
    /** For each format, a request that fails only once the server parses it, or that would run into its neighbour. */
    private static final List<String> BAD = List.of("{\"bet_id\":1,\"player_id\":\"x\"}", "1,2,\"open", "(1,2,'open");

    private static final int SENDERS = 6;
    private static final int REQUESTS_PER_BAD = 100;
    private static final Duration INTERVAL = Duration.ofMillis(15);

    private final long seed;
    private final int faults;
    private final AtomicLong accepted = new AtomicLong();
    private volatile boolean stopping;

    public GatewayChaos(long seed, int faults) {
        this.seed = seed;
        this.faults = faults;
    }

    public Outcome run() throws IOException, InterruptedException, ExecutionException {
        try (var arena = new Arena(seed);
                FaultProxy proxy = arena.proxy();
                var gateway = GatewayProcess.start(
                        arena.folder("worker"), arena.engine(), arena.url(proxy), Duration.ofMillis(200));
                var poster = new Poster(gateway);
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Long>> senders = IntStream.range(0, SENDERS)
                    .mapToObj(sender -> threads.submit(() -> send(poster, arena.bets, sender % FORMATS.size())))
                    .toList();
            try {
                arena.inject(
                        faults,
                        QueueChaos.Fault.class,
                        fault -> QueueChaos.inject(fault, arena, gateway.worker(), proxy));
            } finally {
                stopping = true;
            }
            long requests = 0;
            for (Future<Long> sender : senders) requests += sender.get();
            System.out.printf("%,d requests were acknowledged.%n", requests);
            gateway.worker().awaitReady();
            arena.awaitAll(accepted.get());
            gateway.worker().stop();
            return arena.audit(accepted.get());
        }
    }

    /** Returns how many requests it sent. */
    private long send(Poster poster, Bets bets, int kind) throws IOException, InterruptedException {
        long requests = 0;
        for (; !stopping; requests++) {
            boolean bad = requests % REQUESTS_PER_BAD == 1;
            int rows = bad ? 1 : 1 + (int) (requests % 40);
            poster.post(FORMATS.get(kind), bad ? BAD.get(kind) : data(bets, FORMATS.get(kind), rows));
            accepted.addAndGet(rows);
            Thread.sleep(INTERVAL);
        }
        return requests;
    }

    private synchronized String data(Bets bets, String format, int rows) {
        var data = new StringBuilder();
        for (int row = 0; row < rows; row++) {
            switch (format) {
                case "CSV" -> data.append(bets.next().as("", "\"", "\n"));
                case "Values" -> data.append(bets.next().as("(", "'", ")"));
                default -> bets.appendTo(data);
            }
        }
        return data.toString();
    }
}
