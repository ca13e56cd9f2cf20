package dev.sluice.pipeline.state;

import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A file of JSON as a source. It has one partition, whose offsets count the bytes of its text. */
public final class FileLoad implements Source, AutoCloseable {
    private final Database database;
    private final String id;
    private final FileContent content;
    private final boolean finished;
    private final FileCursor reading;
    /** A second cursor, so that reading batches again takes one more pass over the file and not one for each. */
    private @Nullable FileCursor rereading;

    private volatile boolean exhausted;

    FileLoad(Database database, String id, FileContent content, boolean finished) throws IOException {
        this.database = database;
        this.id = id;
        this.content = content;
        this.finished = finished;
        reading = new FileCursor(content, id);
    }

    /** The name of its partition, which no other load has. */
    public String partition() {
        return id;
    }

    /** Whether an earlier run delivered all of the file. */
    public boolean wasFinished() {
        return finished;
    }

    /** How much of the file has been read, from 0 to 1. */
    public double progress() {
        try {
            return exhausted ? 1 : Math.min(1, (double) reading.bytesRead() / Math.max(1, content.size()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Shows the file's first messages to {@code reader} for as long as it returns true. */
    public void preview(Predicate<Message> reader) throws IOException {
        preview(content.path(), reader);
    }

    /** The same for a file that is not being loaded. */
    public static void preview(Path file, Predicate<Message> reader) throws IOException {
        try (var cursor = new FileCursor(new FileContent(file), "preview")) {
            while (cursor.advance(Long.MAX_VALUE) && reader.test(cursor)) {}
        }
    }

    /** Notes that all of the file is delivered. */
    public void finish() throws IOException {
        content.requireUnchanged();
        database.transaction(() -> database.update("UPDATE loads SET finished = 1 WHERE id = ?", id));
    }

    @Override
    public List<Checkpoint> checkpoints() throws IOException {
        return database.read(() -> database.query(
                "SELECT delivered, announcement FROM loads WHERE id = ?",
                row -> new Checkpoint(id, row.getLong(1), row.getString(2)),
                id));
    }

    @Override
    public void seek(Map<String, Long> offsets) {
        reading.skipTo(offsets.getOrDefault(id, 0L));
    }

    @Override
    public @Nullable Message next(Duration wait) {
        if (reading.advance(Long.MAX_VALUE)) return reading;
        exhausted = true;
        return null;
    }

    @Override
    public boolean isExhausted() {
        return exhausted;
    }

    @Override
    public void reread(Range range, Consumer<Message> reader) throws IOException {
        if (rereading == null || rereading.hasPassed(range.from())) {
            if (rereading != null) rereading.close();
            rereading = new FileCursor(content, id);
        }
        rereading.skipTo(range.from());
        while (rereading.advance(range.to())) reader.accept(rereading);
    }

    @Override
    public void save(List<Checkpoint> checkpoints) throws IOException {
        Checkpoint checkpoint = checkpoints.getFirst();
        if (!checkpoint.announcement().isEmpty()) content.requireUnchanged();
        database.transaction(() -> database.update(
                "UPDATE loads SET delivered = ?, announcement = ? WHERE id = ?",
                checkpoint.offset(),
                checkpoint.announcement(),
                id));
    }

    @Override
    public void close() throws IOException {
        try (reading) {
            if (rereading != null) rereading.close();
        }
    }
}
