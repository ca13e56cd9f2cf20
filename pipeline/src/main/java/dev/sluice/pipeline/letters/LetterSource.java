package dev.sluice.pipeline.letters;

import dev.sluice.client.ClickHouseException;
import dev.sluice.pipeline.source.Checkpoint;
import dev.sluice.pipeline.source.Envelope;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.Range;
import dev.sluice.pipeline.source.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The letters of the journal's job, as a source. Its partitions and offsets are those that the messages first had. */
final class LetterSource implements Source {
    private static final String GONE = "its source no longer has its key, headers and time, which decoding needs: ";

    private final Jobs jobs;
    private final Journal journal;
    private final long job;
    private final @Nullable Envelopes envelopes;
    private final Deque<Cursor> unread = new ArrayDeque<>();

    LetterSource(Jobs jobs, Journal journal, @Nullable Envelopes envelopes) {
        this.jobs = jobs;
        this.journal = journal;
        this.envelopes = envelopes;
        job = journal.state().job();
    }

    @Override
    public List<Checkpoint> checkpoints() {
        return journal.state().checkpoints();
    }

    @Override
    public void seek(Map<String, Long> offsets) throws IOException {
        unread.clear();
        for (String source : pausing(() -> jobs.sources(job)))
            unread.add(new Cursor(new Range(source, offsets.getOrDefault(source, 0L), Long.MAX_VALUE)));
    }

    @Override
    public @Nullable Message next(Duration wait) throws IOException {
        for (; !unread.isEmpty(); unread.remove()) {
            Letter letter = unread.element().next();
            if (letter != null) return letter;
        }
        return null;
    }

    @Override
    public boolean isExhausted() {
        return unread.isEmpty();
    }

    @Override
    public void reread(Range range, Consumer<Message> reader) throws IOException {
        var cursor = new Cursor(range);
        for (Letter letter = cursor.next(); letter != null; letter = cursor.next()) reader.accept(letter);
    }

    @Override
    public void save(List<Checkpoint> changed) throws IOException {
        Map<String, Checkpoint> all = new TreeMap<>();
        checkpoints().forEach(checkpoint -> all.put(checkpoint.partition(), checkpoint));
        changed.forEach(checkpoint -> all.put(checkpoint.partition(), checkpoint));
        pausing(() -> {
            journal.save(new Journal.State(job, false, List.copyOf(all.values())));
            return journal;
        });
    }

    private static <T> T pausing(Supplier<T> question) throws IOException {
        try {
            return question.get();
        } catch (ClickHouseException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** After a failure, it goes on with the same letter. */
    private final class Cursor {
        private final Range range;
        private final Deque<Jobs.Stored> fetched = new ArrayDeque<>();
        private long next;

        Cursor(Range range) {
            this.range = range;
            next = range.from();
        }

        @Nullable
        Letter next() throws IOException {
            while (fetched.isEmpty() && next < range.to()) {
                Jobs.Page page = pausing(() -> jobs.page(job, range.partition(), next, range.to()));
                fetched.addAll(page.letters());
                next = page.next();
            }
            if (fetched.isEmpty()) return null;
            Jobs.Stored stored = fetched.element();
            Envelope envelope = envelopes == null
                    ? null
                    : envelopes
                            .find(range.partition(), stored.sourceOffset(), stored.message())
                            .orElse(null);
            fetched.remove();
            return new Letter(
                    range.partition(),
                    stored.sourceOffset(),
                    stored.position(),
                    stored.message(),
                    stored.unsure(),
                    envelope,
                    envelopes != null && envelope == null
                            ? GONE + stored.reason().replaceFirst("^(unsure: )?(" + GONE + ")?", "")
                            : null);
        }
    }
}
