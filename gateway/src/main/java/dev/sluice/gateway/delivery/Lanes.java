package dev.sluice.gateway.delivery;

import dev.sluice.client.ClickHouse;
import dev.sluice.gateway.dialect.Refusal;
import dev.sluice.pipeline.Activity;
import dev.sluice.pipeline.BatchLimits;
import dev.sluice.pipeline.Pipeline;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.state.LocalQueue;
import dev.sluice.pipeline.state.Parcel;
import dev.sluice.pipeline.state.Receipt;
import dev.sluice.pipeline.state.RequestKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The lanes that are open: one for each route that has a backlog, or was used of late. */
final class Lanes {
    static final int MAX_OPEN = 256;

    private static final long BILLION = 1_000_000_000;
    private static final Duration REMEMBERED = Duration.ofDays(1);

    private final LocalQueue queue;
    private final ClickHouse own;
    private final Senders senders;
    private final BatchLimits limits;
    private final Map<Route, Lane> open = new HashMap<>();
    /** What closed lanes did, by name, so that counts do not fall when a sender rests. The last to close come last. */
    private final SequencedMap<String, Activity> closed = new LinkedHashMap<>();

    private final SecureRandom random = new SecureRandom();
    private Delivered byClosed = Delivered.NONE;

    /** Starts to deliver what an earlier run left. */
    Lanes(LocalQueue queue, ClickHouse own, Senders senders, BatchLimits limits) throws IOException {
        this.queue = queue;
        this.own = own;
        this.senders = senders;
        this.limits = limits;
        for (Range left : queue.undelivered()) {
            String name = left.partition();
            if (!Route.isQueueName(name)) continue;
            if (left.from() == left.to()) queue.remove(name);
            else start(Route.ofQueueName(name), name);
        }
    }

    CompletableFuture<Receipt> append(Route route, Parcel parcel, @Nullable RequestKey key) {
        Lane lane = enter(route);
        return queue.append(lane.queueName, parcel, key)
                .whenComplete((receipt, failure) -> lane.arriving.decrementAndGet());
    }

    private synchronized Lane enter(Route route) {
        Lane lane = open.get(route);
        if (lane == null) lane = create(route);
        lane.lastUsed = System.nanoTime();
        lane.arriving.incrementAndGet();
        return lane;
    }

    private Lane create(Route route) {
        try {
            if (open.size() >= MAX_OPEN) closeIdle(Duration.ZERO);
            if (open.size() >= MAX_OPEN)
                throw Refusal.unavailable(MAX_OPEN + " groups of inserts are waiting for ClickHouse already");
            // Offsets are unique among all lanes, of any state folder, so that one finds its request's dead letter.
            long first = BILLION * random.nextLong(BILLION, 9 * BILLION);
            queue.create(route.queueName(first), first);
            return start(route, route.queueName(first));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Lane start(Route route, String queueName) {
        var tokens = new TokenWatch(queue, queueName, route.owner());
        Pipeline.Builder pipelines = route.pipeline(own, () -> senders.client(route.user()), tokens::before)
                .batch(limits);
        var lane = new Lane(route, queueName, queue.source(queueName), pipelines);
        open.put(route, lane);
        return lane;
    }

    synchronized void closeIdle(Duration idle) throws IOException {
        // In this order, since a request is counted as arriving until it is in the backlog.
        List<Lane> unused = open.values().stream()
                .filter(lane -> lane.arriving.get() == 0 && System.nanoTime() - lane.lastUsed >= idle.toNanos())
                .toList();
        Set<String> waiting = unused.isEmpty() ? Set.of() : queue.backlog().keySet();
        for (Lane lane : unused) {
            if (waiting.contains(lane.queueName)) continue;
            lane.stop();
            open.remove(lane.route);
            byClosed = byClosed.plus(lane.delivered());
            closed.putLast(
                    lane.route.toString(),
                    closed.merge(lane.route.toString(), lane.activity().ended(), Activity::plus));
            if (closed.size() > MAX_OPEN) closed.pollFirstEntry();
            queue.remove(lane.queueName);
        }
    }

    /** By sender and table. A name is dropped a day after its last batch, since its table may be long gone. */
    Map<String, Activity> activities() {
        Instant forgotten = Instant.now().minus(REMEMBERED);
        Map<String, Activity> byName;
        List<Lane> lanes;
        synchronized (this) {
            byName = new TreeMap<>(closed);
            lanes = all();
        }
        lanes.forEach(lane -> byName.merge(lane.route.toString(), lane.activity(), Activity::plus));
        byName.values()
                .removeIf(each -> each.consumers() == 0
                        && each.recent().stream().allMatch(batch -> batch.at().isBefore(forgotten)));
        return byName;
    }

    synchronized Delivered delivered() {
        return open.values().stream().map(Lane::delivered).reduce(byClosed, Delivered::plus);
    }

    List<Group> groups() {
        return all().stream()
                .map(lane -> new Group(
                        lane.route.user(),
                        lane.route.table(),
                        lane.route.format(),
                        lane.queueName,
                        lane.delivered(),
                        lane.pausedBecause()))
                .toList();
    }

    private synchronized List<Lane> all() {
        return new ArrayList<>(open.values());
    }

    /** Delivers what is queued until the limit is up, except where that is paused. The rest stays for the next start. */
    void drain(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        List<Lane> lanes = all();
        lanes.forEach(Lane::end);
        for (Lane lane : lanes) {
            while (lane.pausedBecause() == null
                    && System.nanoTime() - deadline < 0
                    && !lane.awaitEnd(Duration.ofMillis(50))) {}
        }
        lanes.forEach(Lane::stop);
        for (Lane lane : lanes)
            lane.awaitEnd(Duration.ofNanos(deadline - System.nanoTime()).plusSeconds(5));
    }
}
