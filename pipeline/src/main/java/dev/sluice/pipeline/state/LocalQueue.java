package dev.sluice.pipeline.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.pipeline.source.Range;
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
import java.util.concurrent.locks.LockSupport;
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

    /** With this many small parcels in a group, syncs are spaced out, since they take processor time from the senders. */
    private static final int BUSY_GROUP = 64;

    private static final int SMALL_GROUP_BYTES = 1 << 20;
    private static final long BUSY_INTERVAL_NANOS = 2_000_000;

    private record Offer(
            String queue, Parcel parcel, @Nullable RequestKey key, CompletableFuture<Receipt> answer) {}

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
     * As {@link #append}, with a key that belongs to this queue and is kept for a day. The answer is false for a duplicate.
     */
    public CompletableFuture<Boolean> offer(String queue, Parcel parcel, @Nullable String key) {
        return append(queue, parcel, key == null ? null : new RequestKey(queue, key, Duration.ofDays(1)))
                .thenApply(receipt -> !receipt.duplicate());
    }

    /**
     * Appends a parcel, unless the same messages came under the same {@code key} before. The answer comes once it is
     * synced, or fails with {@link QueueFullException}, {@link KeyReusedException} or another {@link IOException}. Callers
     * bound how much they have on offer at a time.
     */
    public synchronized CompletableFuture<Receipt> append(String queue, Parcel parcel, @Nullable RequestKey key) {
        if (closed) return CompletableFuture.failedFuture(new IOException("the queue is closed"));
        var offer = new Offer(queue, parcel, key, new CompletableFuture<>());
        offers.add(offer);
        return offer.answer;
    }

    /** Makes the keys of a queue's undelivered parcels count for any owner. Returns the offset after the last of those. */
    public long disownKeys(String queue) throws IOException {
        return database.transaction(() -> {
            long from = database.number("SELECT delivered FROM queues WHERE name = ?", queue);
            long to = database.number("SELECT accepted FROM queues WHERE name = ?", queue);
            database.update("UPDATE request_keys SET owner = '' WHERE first >= ? AND first < ?", from, to);
            return to;
        });
    }

    /** The reading end of a queue, for one pipeline. */
    public QueueSource source(String queue) {
        return sources.computeIfAbsent(queue, name -> new QueueSource(database, space, name));
    }

    /** Makes a queue whose offsets begin at {@code first}. Any other is made by its first parcel, and begins at 0. */
    public void create(String queue, long first) throws IOException {
        database.transaction(() -> database.update("INSERT INTO queues VALUES (?, ?, ?, '')", queue, first, first));
    }

    /** Forgets a queue that is delivered, and that nobody will read or write again. */
    public void remove(String queue) throws IOException {
        database.transaction(
                () -> database.update("DELETE FROM queues WHERE name = ? AND accepted = delivered", queue));
        sources.remove(queue);
    }

    /** For every queue, the offsets that are not delivered. */
    public List<Range> undelivered() throws IOException {
        return database.read(() -> database.query(
                "SELECT name, delivered, accepted FROM queues",
                row -> new Range(row.getString(1), row.getLong(2), row.getLong(3))));
    }

    /** How many messages each queue holds that are not delivered. */
    public Map<String, Long> backlog() throws IOException {
        return undelivered().stream()
                .filter(range -> range.to() > range.from())
                .collect(Collectors.toMap(Range::partition, range -> range.to() - range.from()));
    }

    /** How full it is. The {@code refusal} is why a request of ordinary size would be refused now, or null. */
    public record Usage(long bytes, long limit, @Nullable String refusal) {}

    public Usage usage() throws IOException {
        return database.read(space::usage);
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
                long began = System.nanoTime();
                if (!group.isEmpty()) write(group);
                if (group.size() >= BUSY_GROUP && bytes < SMALL_GROUP_BYTES)
                    LockSupport.parkNanos(began + BUSY_INTERVAL_NANOS - System.nanoTime());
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
            RequestKey key = offer.key;
            long checksum = key == null ? 0 : offer.parcel.checksum();
            Optional<RequestKeys.Earlier> earlier = key == null ? Optional.empty() : keys.find(key);
            if (earlier.isPresent() && earlier.get().checksum() == checksum) {
                answers.add(
                        () -> offer.answer.complete(new Receipt(earlier.get().offset(), true)));
            } else if (earlier.isPresent()) {
                answers.add(() -> offer.answer.completeExceptionally(new KeyReusedException()));
            } else if (!room.take(offer.parcel.size())) {
                answers.add(() -> refused(room.shortage()));
                answers.add(() -> offer.answer.completeExceptionally(new QueueFullException(room.shortage())));
            } else {
                if (!writers.containsKey(offer.queue)) writers.put(offer.queue, new EntryWriter(database, offer.queue));
                long offset = requireNonNull(writers.get(offer.queue)).add(offer.parcel);
                if (key != null) keys.add(key, checksum, offset);
                answers.add(() -> offer.answer.complete(new Receipt(offset, false)));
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
