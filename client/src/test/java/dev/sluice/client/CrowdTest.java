package dev.sluice.client;

import static dev.sluice.client.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.Engine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many virtual threads on a pool of 10, while the server restarts and threads are interrupted. */
class CrowdTest {
    private static final int POOL_SIZE = 10;

    private final AtomicInteger answered = new AtomicInteger();
    private final AtomicInteger interrupted = new AtomicInteger();
    private final AtomicInteger ended = new AtomicInteger();
    private final Queue<Throwable> faults = new ConcurrentLinkedQueue<>();

    @Test
    void aFewHundred(@TempDir Path folder) throws InterruptedException {
        run(folder, 400, 1);
    }

    @Test
    @Tag("slow")
    void tenThousand(@TempDir Path folder) throws InterruptedException {
        run(folder, 10_000, 4);
    }

    private void run(Path folder, int callers, int restarts) throws InterruptedException {
        var random = new Random(callers);
        try (var engine = Engine.start(folder);
                var client = ClickHouse.connect(engine.url() + "?acquire_timeout=4m&pool_size=" + POOL_SIZE)) {
            List<Thread> threads = IntStream.range(0, callers)
                    .mapToObj(caller -> Thread.startVirtualThread(() -> call(client, caller)))
                    .toList();
            int restarted = 0;
            while (ended.get() < callers) {
                // The queue is fair, so those just past the ones that have ended are the ones with a connection.
                int near = Math.min(callers - 1, ended.get() + random.nextInt(3 * POOL_SIZE));
                threads.get(random.nextBoolean() ? near : random.nextInt(callers))
                        .interrupt();
                if (restarted < restarts && ended.get() > callers * (restarted + 1) / (restarts + 2)) {
                    if (restarted++ % 2 == 0) engine.kill();
                    engine.restart();
                }
                int next = Math.min(callers, ended.get() + 5);
                while (ended.get() < next) Thread.sleep(1);
            }
            assertThat(faults).isEmpty();
            assertThat(answered.get()).isGreaterThan(callers / 10);
            assertThat(interrupted.get()).isPositive();
            assertThat(restarted).isPositive();
            assertThat(client.stats().inUse()).isZero();
            assertThat(client.stats().waiting()).isZero();
            assertThat(client.stats().idle()).isLessThanOrEqualTo(POOL_SIZE);
            assertEverySlotWorks(client);
        }
    }

    private void call(ClickHouse client, int caller) {
        try {
            assertThat(client.query("SELECT {caller:Int32} FROM numbers(3) SETTINGS max_block_size = 1")
                            .param("caller", caller)
                            .list(Integer.class))
                    .containsExactly(caller, caller, caller);
            answered.incrementAndGet();
        } catch (ConnectionException e) {
            if (e.isCancelled()) interrupted.incrementAndGet();
            if (e.isTimeout()) faults.add(e);
        } catch (ServerException e) {
            // What a server that is stopping says.
            if (!List.of("QUERY_WAS_CANCELLED", "ABORTED", "NETWORK_ERROR").contains(e.name())) faults.add(e);
        } catch (RuntimeException | AssertionError e) {
            faults.add(e);
        } finally {
            ended.incrementAndGet();
        }
    }

    private static void assertEverySlotWorks(ClickHouse client) {
        List<Session> sessions = new ArrayList<>(
                Stream.generate(client::session).limit(POOL_SIZE).toList());
        for (Session session : sessions)
            assertThat(session.query("SELECT 7").one(Integer.class)).isEqualTo(7);
        await(() -> sessions.getFirst()
                        .query("SELECT value FROM system.metrics WHERE metric = 'TCPConnection'")
                        .one(Long.class)
                <= POOL_SIZE + 1); // The engine has one of its own.
        sessions.forEach(Session::close);
    }
}
