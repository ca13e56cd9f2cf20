package dev.sluice.pipeline.state;

import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.source.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One queue as a source. It has one partition, whose offsets count its messages. */
public final class QueueSource implements Source {
    private final Database database;
    private final QueueSpace space;
    private final String name;
    private final Semaphore arrivals = new Semaphore(1);
    private QueueCursor cursor;
    /** Whether the last look found nothing, so that there is no need to look again before something arrives. */
    private boolean caughtUp;

    private volatile boolean ended;
    private volatile boolean exhausted;

    QueueSource(Database database, QueueSpace space, String name) {
        this.database = database;
        this.space = space;
        this.name = name;
        cursor = new QueueCursor(database, name, 0);
    }

    /** Says that nothing more will be offered, so that the source is exhausted once it has caught up. */
    public void end() {
        ended = true;
        wake();
    }

    void wake() {
        if (arrivals.availablePermits() == 0) arrivals.release();
    }

    @Override
    public List<Checkpoint> checkpoints() throws IOException {
        return database.read(() -> database.query(
                "SELECT delivered, announcement FROM queues WHERE name = ?",
                row -> new Checkpoint(name, row.getLong(1), row.getString(2)),
                name));
    }

    @Override
    public void seek(Map<String, Long> offsets) {
        cursor = new QueueCursor(database, name, offsets.getOrDefault(name, 0L));
        caughtUp = false;
    }

    @Override
    public @Nullable Message next(Duration wait) throws IOException, InterruptedException {
        if (caughtUp && !arrivals.tryAcquire(wait.toNanos(), TimeUnit.NANOSECONDS)) return null;
        caughtUp = false;
        boolean last = ended;
        if (cursor.advance()) return cursor;
        caughtUp = true;
        exhausted = last;
        return null;
    }

    @Override
    public boolean isExhausted() {
        return exhausted;
    }

    @Override
    public OptionalLong lag() {
        String sql = "SELECT coalesce(sum(accepted - delivered), 0) FROM queues WHERE name = ?";
        try {
            return OptionalLong.of(database.read(() -> database.number(sql, name)));
        } catch (IOException e) {
            return OptionalLong.empty(); // The pipeline meets the same failure, and pauses with it.
        }
    }

    @Override
    public void reread(Range range, Consumer<Message> reader) throws IOException {
        var again = new QueueCursor(database, name, range.from());
        while (again.nextOffset() < range.to()) {
            if (!again.advance())
                throw new RefusedException("the queue " + name + " is damaged: it lacks message " + again.nextOffset());
            reader.accept(again);
        }
    }

    @Override
    public void save(List<Checkpoint> checkpoints) throws IOException {
        Checkpoint checkpoint = checkpoints.getFirst();
        int freed = database.transaction(() -> {
            database.update(
                    "UPDATE queues SET delivered = ?, announcement = ? WHERE name = ?",
                    checkpoint.offset(),
                    checkpoint.announcement(),
                    name);
            return database.update("DELETE FROM entries WHERE queue = ? AND last < ?", name, checkpoint.offset());
        });
        if (freed > 0) space.reclaim();
    }
}
