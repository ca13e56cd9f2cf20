package dev.sluice.bench.chaos;

import dev.sluice.app.demo.Worker;
import dev.sluice.broker.Broker;
import dev.sluice.embedded.FaultProxy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** Three workers, give or take one, share 16 partitions. Each fault strikes while one of them has a batch under way. */
public final class KafkaChaos {
    private static final int WORKERS = 3;
    private static final int PARTITIONS = 16;
    private static final String TOPIC = "bets";

    // A stop can outlast both the session and the open insert.
    private static final int LONGEST_STOP_MILLIS = 6000;

    private enum Fault {
        KILL_WORKER,
        STOP_WORKER,
        KILL_CLICKHOUSE,
        KILL_BROKER,
        CUT_INSERT,
        CUT_COMMIT,
        SCALE,
        OVERFLOW_WINDOW
    }

    /** A worker, and its own way to ClickHouse. */
    private record Member(Worker worker, FaultProxy proxy) {}

    private final long seed;
    private final int faults;
    private final List<Member> members = new ArrayList<>();
    private int hired;

    public KafkaChaos(long seed, int faults) {
        this.seed = seed;
        this.faults = faults;
    }

    public Outcome run() throws IOException, InterruptedException, ExecutionException {
        int port = Broker.freePort();
        try (var arena = new Arena(seed);
                FaultProxy toKafka = FaultProxy.to(port);
                Broker broker = Broker.start(arena.folder("broker"), behind(toKafka, port), "-XX:TieredStopAtLevel=1");
                Admin admin = broker.admin()) {
            admin.createTopics(List.of(new NewTopic(TOPIC, PARTITIONS, (short) 1)))
                    .all()
                    .get();
            try (var producer = new BetProducer(broker.servers(), TOPIC, arena.bets)) {
                while (members.size() < WORKERS) hire(arena, toKafka);
                arena.inject(faults, Fault.class, fault -> inject(fault, arena, broker, toKafka));
                long accepted = producer.finish();
                arena.awaitAll(accepted);
                Patience.await("the last acknowledgement", () -> isSettled(admin));
                return arena.audit(accepted);
            } catch (IllegalStateException stuck) {
                for (Member member : members) System.out.println(String.join("\n", member.worker.lastLines(20)) + "\n");
                broker.checkAlive();
                throw stuck;
            } finally {
                members.forEach(member -> member.worker.close());
                members.forEach(member -> member.proxy.close());
            }
        }
    }

    private static String pipeline(int port) {
        return """
            table: bets
            batch: { wait: 200ms }
            insert-timeout: 4s
            kafka:
              servers: 127.0.0.1:%d
              topics: [bets]
              properties: { session.timeout.ms: 2000, heartbeat.interval.ms: 200, reconnect.backoff.max.ms: 200 }
            """.formatted(port);
    }

    private static Map<String, String> behind(FaultProxy proxy, int port) {
        return Map.of(
                "listeners", "PROXIED://127.0.0.1:" + port,
                "advertised.listeners", "PROXIED://127.0.0.1:" + proxy.port(),
                "listener.security.protocol.map", "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,PROXIED:PLAINTEXT");
    }

    /** Until then a worker could still double a batch. */
    private static boolean isSettled(Admin admin) {
        return admin
                .listConsumerGroupOffsets("sluice-bets")
                .partitionsToOffsetAndMetadata()
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .values()
                .stream()
                .allMatch(commit -> commit.metadata().endsWith(" delivered"));
    }

    private void hire(Arena arena, FaultProxy toKafka) throws IOException {
        FaultProxy proxy = arena.proxy();
        var worker = new Worker(arena.folder("worker" + hired++), arena.url(proxy), pipeline(toKafka.port()));
        members.add(new Member(worker, proxy));
    }

    private void inject(Fault fault, Arena arena, Broker broker, FaultProxy toKafka)
            throws IOException, InterruptedException {
        for (Member member : members) member.worker.checkAlive();
        Member victim = members.get(arena.random.nextInt(members.size()));
        if (fault != Fault.KILL_CLICKHOUSE && fault != Fault.CUT_COMMIT)
            arena.strike(victim.proxy, fault == Fault.CUT_INSERT ? FaultProxy.Fault.CUT : FaultProxy.Fault.STALL);
        switch (fault) {
            case KILL_WORKER -> victim.worker.killAndRestart();
            case STOP_WORKER -> stop(victim, arena);
            case KILL_CLICKHOUSE -> arena.killClickHouse(victim.proxy);
            case KILL_BROKER -> {
                broker.kill();
                victim.proxy.resume();
                broker.restart();
            }
            case CUT_INSERT -> {}
            case CUT_COMMIT -> {
                // The broker stores this commit, and its answer is lost.
                Arena.strike(toKafka, "sluice-kafka1", FaultProxy.Fault.CUT, FaultProxy.Direction.TO_CLIENT, 0);
            }
            case SCALE -> scale(victim, arena, toKafka);
            case OVERFLOW_WINDOW -> {
                arena.overflowWindows();
                if (arena.random.nextBoolean()) victim.worker.killAndRestart();
                else victim.proxy.cutAll();
            }
        }
        victim.proxy.resume();
    }

    private static void stop(Member victim, Arena arena) throws IOException, InterruptedException {
        signal("STOP", victim);
        Thread.sleep(arena.random.nextInt(LONGEST_STOP_MILLIS));
        signal("CONT", victim);
    }

    private static void signal(String name, Member member) throws IOException, InterruptedException {
        if (new ProcessBuilder("sh", "-c", "kill -" + name + " " + member.worker.pid())
                        .start()
                        .waitFor()
                != 0) throw new IOException("cannot send SIG" + name + " to a worker");
    }

    private void scale(Member victim, Arena arena, FaultProxy toKafka) throws IOException, InterruptedException {
        if (members.size() < WORKERS || (members.size() == WORKERS && arena.random.nextBoolean())) {
            hire(arena, toKafka);
            return;
        }
        victim.proxy.resume();
        victim.worker.stop();
        victim.proxy.close();
        members.remove(victim);
    }
}
