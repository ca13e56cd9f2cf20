package dev.sluice.bench.chaos;

import dev.sluice.app.demo.Sender;
import dev.sluice.app.demo.Worker;
import dev.sluice.embedded.FaultProxy;
import java.io.IOException;
import java.time.Duration;

/** Posts bets to one worker's pipeline. Each fault strikes while an insert is under way, since those in between prove little. */
public record QueueChaos(long seed, int faults) {
    enum Fault {
        KILL_SLUICE,
        KILL_CLICKHOUSE,
        CUT_CONNECTION,
        OVERFLOW_WINDOW
    }

    public Outcome run() throws IOException, InterruptedException {
        try (var arena = new Arena(seed);
                FaultProxy proxy = arena.proxy();
                var worker = new Worker(arena.folder("worker"), arena.url(proxy), Duration.ofMillis(100));
                Sender sender = Sender.start(worker.endpoint(), arena.bets, 200, Duration.ofMillis(20))) {
            arena.inject(faults, Fault.class, fault -> inject(fault, arena, worker, proxy));
            sender.finish();
            worker.awaitReady();
            arena.awaitAll(sender.accepted());
            worker.stop();
            return arena.audit(sender.accepted());
        }
    }

    static void inject(Fault fault, Arena arena, Worker worker, FaultProxy proxy)
            throws IOException, InterruptedException {
        switch (fault) {
            case CUT_CONNECTION -> arena.strike(proxy, FaultProxy.Fault.CUT);
            case KILL_SLUICE -> {
                arena.strike(proxy, FaultProxy.Fault.STALL);
                worker.killAndRestart();
            }
            case KILL_CLICKHOUSE -> arena.killClickHouse(proxy);
            case OVERFLOW_WINDOW -> {
                arena.strike(proxy, FaultProxy.Fault.STALL);
                arena.overflowWindows();
                if (arena.random.nextBoolean()) worker.killAndRestart();
                else proxy.cutAll();
            }
        }
        proxy.resume();
    }
}
