package dev.sluice.pipeline.state;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Durable queues of messages, by name. Whatever is offered while one transaction syncs goes into the next, so many small
 * parcels share one fsync.
 */
public final class LocalQueue implements AutoCloseable {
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

    LocalQueue(Database database, Path dir, long maxBytes) throws IOException {
        this.database = database;
        space = new QueueSpace(database, dir, maxBytes);
        writer = Thread.ofPlatform().daemon().name("sluice-queue").start(this::writeUntilClosed);
    }

    /**
     * Appends a parcel. The answer comes once it is synced: true, or false if the queue took a parcel with the same
     * {@code key} within the last day and so left this one out. It fails with {@link QueueFullException} or another
     * {@link IOException}. Callers bound how much they have on offer at a time.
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
        }
    }

    /** Stores what fits, and returns the answers to give once that is committed. */
    private List<Runnable> store(List<Offer> group) throws SQLException {
        List<Runnable> answers = new ArrayList<>();
        Map<String, EntryWriter> writers = new HashMap<>();
        var keys = new RequestKeys(database);
        QueueSpace.Room room = space.room();
        for (Offer offer : group) {
            String key = offer.key;
            if (key != null && keys.contains(offer.queue, key)) {
                answers.add(() -> offer.answer.complete(false));
            } else if (!room.take(offer.parcel.size())) {
                answers.add(() -> offer.answer.completeExceptionally(new QueueFullException(room.shortage())));
            } else {
                if (key != null) keys.add(offer.queue, key);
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
