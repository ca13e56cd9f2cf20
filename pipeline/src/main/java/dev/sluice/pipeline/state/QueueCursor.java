package dev.sluice.pipeline.state;

import dev.sluice.client.wire.LittleEndian;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.util.List;

/** A place in a queue, and the message that is there. */
final class QueueCursor implements Message {
    private static final byte[] NOTHING = {};

    private record Entry(long first, StoredEntry stored) {}

    private final Database database;
    private final String queue;
    private byte[] entry = NOTHING;
    private int start;
    private int length;
    private long next;

    QueueCursor(Database database, String queue, long offset) {
        this.database = database;
        this.queue = queue;
        next = offset;
    }

    long nextOffset() {
        return next;
    }

    /** Moves to the next message, if there is one yet. */
    boolean advance() throws IOException {
        if (start + length == entry.length && !fetch()) return false;
        step();
        next++;
        return true;
    }

    private boolean fetch() throws IOException {
        String sql =
                "SELECT last - count + 1, messages, unpacked FROM entries WHERE queue = ? AND last >= ? ORDER BY last LIMIT 1";
        List<Entry> found = database.read(() -> database.query(
                sql, row -> new Entry(row.getLong(1), new StoredEntry(row.getBytes(2), row.getInt(3))), queue, next));
        entry = found.isEmpty() ? NOTHING : found.getFirst().stored.messages();
        start = 0;
        length = 0;
        if (found.isEmpty()) return false;
        if (found.getFirst().first > next)
            throw new RefusedException("the queue " + queue + " is damaged: it lacks message " + next);
        for (long skipped = found.getFirst().first; skipped < next; skipped++) step();
        return true;
    }

    private void step() {
        int at = start + length;
        length = LittleEndian.getInt(entry, at);
        start = at + Parcel.LENGTH_BYTES;
    }

    @Override
    public String partition() {
        return queue;
    }

    @Override
    public long offset() {
        return next - 1;
    }

    @Override
    public byte[] array() {
        return entry;
    }

    @Override
    public int start() {
        return start;
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public String position() {
        return "message " + next;
    }
}
