package dev.sluice.pipeline.state;

import dev.sluice.client.wire.LittleEndian;
import java.io.ByteArrayOutputStream;
import java.sql.SQLException;

/** Appends parcels to one queue within a transaction. Small ones share a row and large ones are split, between messages. */
final class EntryWriter {
    /** A reader holds one entry in memory. */
    private static final int ENTRY_BYTES = 256 << 10;

    private final Database database;
    private final String queue;
    private final ByteArrayOutputStream entry = new ByteArrayOutputStream();
    private long next;
    private int count;

    EntryWriter(Database database, String queue) throws SQLException {
        this.database = database;
        this.queue = queue;
        database.update("INSERT OR IGNORE INTO queues VALUES (?, 0, 0, '')", queue);
        next = database.number("SELECT accepted FROM queues WHERE name = ?", queue);
    }

    /** Returns the offset of the parcel's first message. */
    long add(Parcel parcel) throws SQLException {
        long first = next + count;
        int from = 0;
        for (int at = 0; at < parcel.size(); ) {
            at += Parcel.LENGTH_BYTES + LittleEndian.getInt(parcel.bytes(), at);
            count++;
            boolean full = entry.size() + at - from >= ENTRY_BYTES;
            if (!full && at < parcel.size()) continue;
            entry.write(parcel.bytes(), from, at - from);
            from = at;
            if (full) flush();
        }
        return first;
    }

    void finish() throws SQLException {
        if (count > 0) flush();
        database.update("UPDATE queues SET accepted = ? WHERE name = ?", next, queue);
    }

    private void flush() throws SQLException {
        next += count;
        StoredEntry stored = StoredEntry.of(entry.toByteArray());
        database.update(
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?)",
                queue,
                next - 1,
                count,
                stored.bytes(),
                stored.unpacked());
        entry.reset();
        count = 0;
    }
}
