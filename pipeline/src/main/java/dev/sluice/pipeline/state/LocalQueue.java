package dev.sluice.pipeline.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Durable queues of messages, by name. Whatever is offered while one transaction syncs goes into the next, so many small
 * parcels share one fsync.
 */
public final class LocalQueue implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalQueue.class);
    private static final Duration WARNING_INTERVAL = Duration.ofMinutes(1);
    private static final int MAX_GROUP_BYTES = 8 << 20;

    private record Offer(
            String queue, Parcel parcel, @Nullable String key, CompletableFuture<Boolean> answer) {}

    private final Database database;
    private final QueueSpace space;
    private final Map<String, QueueSource> sources = new ConcurrentHashMap<>();
    private final BlockingQueue<Offer> offers = new LinkedBlockingQueue<>();
    private final Offer end = new Offer("", new Parcel(0), null, new CompletableFuture<>());
    private final Thread writer;
    private boolean closed;
    private long nextWarning = System.nanoTime();

    LocalQueue(Database database, Path dir, long maxBytes) throws IOException {
        this.database = database;
        space = new QueueSpace(database, dir, maxBytes);
        space.reclaim();
        writer = Thread.ofPlatform().daemon().name("sluice-queue").start(this::writeUntilClosed);
    }

    /**
     * Appends a parcel. The answer comes once it is synced: true, or false if the queue took the same messages with
     * the same {@code key} within the last day and so left these out. It fails with {@link QueueFullException},
     * {@link KeyReusedException} or another {@link IOException}. Callers bound how much they have on offer at a time.
     */
    public synchronized CompletableFuture<Boolean> offer(String queue, Parcel parcel, @Nullable String key) {
        if (closed) return CompletableFuture.failedFuture(new IOException("the queue is closed"));
        var offer = new Offer(queue, parcel, key, new CompletableFuture<>());
        offers.add(offer);
        return offer.answer;
    }

    /** The reading end of a queue, for one pipeline. */
    public QueueSource source(String queue) {
        return sources.computeIfAbsent(queue, name -> new QueueSource(database, space, name));
    }

    /** How many messages each queue holds that are not delivered. */
    public Map<String, Long> backlog() throws IOException {
        String sql = "SELECT name, accepted - delivered FROM queues WHERE accepted > delivered";
        return database.read(() -> database.query(sql, row -> Map.entry(row.getString(1), row.getLong(2)))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @SuppressWarnings("ReferenceEquality")
    private void writeUntilClosed() {
        try {
            for (boolean open = true; open; ) {
                List<Offer> group = new ArrayList<>();
                long bytes = 0;
                for (Offer offer = offers.take();
                        offer != null;
                        offer = bytes < MAX_GROUP_BYTES ? offers.poll() : null) {
                    if (offer == end) open = false;
                    else group.add(offer);
                    bytes += offer.parcel.size();
                }
                if (!group.isEmpty()) write(group);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void write(List<Offer> group) {
        try {
            List<Runnable> answers = database.transaction(() -> store(group));
            group.stream()
                    .map(Offer::queue)
                    .distinct()
                    .forEach(queue -> source(queue).wake());
            answers.forEach(Runnable::run);
        } catch (IOException | RuntimeException | Error e) {
            group.forEach(offer -> offer.answer.completeExceptionally(e));
            refused(requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    /** Now and then, says why messages are refused, and repeats a shrinking that a full disk may have prevented. */
    private void refused(String reason) {
        if (System.nanoTime() - nextWarning < 0) return;
        nextWarning = System.nanoTime() + WARNING_INTERVAL.toNanos();
        LOG.warn("new messages have to wait: {}", reason);
        space.reclaim();
    }

    /** Stores what fits, and returns the answers to give once that is committed. */
    private List<Runnable> store(List<Offer> group) throws SQLException {
        List<Runnable> answers = new ArrayList<>();
        Map<String, EntryWriter> writers = new HashMap<>();
        var keys = new RequestKeys(database);
        QueueSpace.Room room = space.room();
        for (Offer offer : group) {
            String key = offer.key;
            long checksum = key == null ? 0 : offer.parcel.checksum();
            Optional<Long> earlier = key == null ? Optional.empty() : keys.find(offer.queue, key);
            if (earlier.isPresent() && earlier.get() == checksum) {
                answers.add(() -> offer.answer.complete(false));
            } else if (earlier.isPresent()) {
                answers.add(() -> offer.answer.completeExceptionally(new KeyReusedException()));
            } else if (!room.take(offer.parcel.size())) {
                answers.add(() -> refused(room.shortage()));
                answers.add(() -> offer.answer.completeExceptionally(new QueueFullException(room.shortage())));
            } else {
                if (key != null) keys.add(offer.queue, key, checksum);
                if (!writers.containsKey(offer.queue)) writers.put(offer.queue, new EntryWriter(database, offer.queue));
                requireNonNull(writers.get(offer.queue)).add(offer.parcel);
                answers.add(() -> offer.answer.complete(true));
            }
        }
        for (EntryWriter entries : writers.values()) entries.finish();
        return answers;
    }

    /** Answers what is on offer, and takes no more. */
    @Override
    public void close() {
        synchronized (this) {
            if (!closed) offers.add(end);
            closed = true;
        }
        try {
            writer.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
