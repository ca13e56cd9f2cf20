package dev.sluice.pipeline.state;

import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** The keys of recent parcels, by which a sender's retry is recognised. An instance serves one transaction. */
final class RequestKeys {
    record Earlier(long checksum, long offset) {}

    private final Database database;
    private final long now = Instant.now().getEpochSecond();
    private boolean pruned;

    RequestKeys(Database database) {
        this.database = database;
    }

    /** The parcel that came with this key. */
    Optional<Earlier> find(RequestKey key) throws SQLException {
        if (!pruned) database.update("DELETE FROM request_keys WHERE expires < ?", now);
        pruned = true;
        String sql = "SELECT checksum, first FROM request_keys WHERE scope = ? AND key = ?";
        return database.query(sql, row -> new Earlier(row.getLong(1), row.getLong(2)), key.scope(), key.key()).stream()
                .findFirst();
    }

    void add(RequestKey key, long checksum, long offset) throws SQLException {
        long expires = now + key.kept().toSeconds();
        database.update(
                "INSERT INTO request_keys VALUES (?, ?, ?, ?, ?)", key.scope(), key.key(), checksum, expires, offset);
    }
}
