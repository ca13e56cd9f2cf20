package dev.sluice.pipeline.state;

import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The keys of recent parcels, by which a sender's retry is recognised. An instance serves one transaction. */
final class RequestKeys {
    record Earlier(long checksum, long offset, String owner) {}

    private final Database database;
    private final long now = Instant.now().getEpochSecond();
    private final Set<Long> added = new HashSet<>();
    private boolean pruned;

    RequestKeys(Database database) {
        this.database = database;
    }

    /** The parcel that came with this key. */
    Optional<Earlier> find(RequestKey key) throws SQLException {
        if (!pruned) database.update("DELETE FROM request_keys WHERE expires < ?", now);
        pruned = true;
        String sql = "SELECT checksum, first, owner FROM request_keys WHERE scope = ? AND key = ?";
        Optional<Earlier> found = database
                .query(
                        sql,
                        row -> new Earlier(row.getLong(1), row.getLong(2), row.getString(3)),
                        key.scope(),
                        key.key())
                .stream()
                .findFirst();
        return found.isPresent() && key.succeeds(found.get().owner) && isDelivered(found.get().offset)
                ? Optional.empty()
                : found;
    }

    /** One that this transaction added is in no queue's range yet. */
    private boolean isDelivered(long offset) throws SQLException {
        return !added.contains(offset)
                && database.number("SELECT count(*) FROM queues WHERE ? >= delivered AND ? < accepted", offset, offset)
                        == 0;
    }

    void add(RequestKey key, long checksum, long offset) throws SQLException {
        long expires = now + key.kept().toSeconds();
        database.update(
                "INSERT OR REPLACE INTO request_keys VALUES (?, ?, ?, ?, ?, ?)",
                key.scope(),
                key.key(),
                checksum,
                expires,
                offset,
                key.owner());
        added.add(offset);
    }
}
