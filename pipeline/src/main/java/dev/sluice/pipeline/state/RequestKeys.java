package dev.sluice.pipeline.state;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The keys of recent parcels, by which a sender's retry is recognised. An instance serves one transaction. */
final class RequestKeys {
    private static final Duration KEPT = Duration.ofDays(1);

    private final Database database;
    private final long now = Instant.now().getEpochSecond();
    private boolean pruned;

    RequestKeys(Database database) {
        this.database = database;
    }

    /** The checksum of the parcel that came with this key. */
    Optional<Long> find(String queue, String key) throws SQLException {
        if (!pruned) database.update("DELETE FROM request_keys WHERE at < ?", now - KEPT.toSeconds());
        pruned = true;
        String sql = "SELECT checksum FROM request_keys WHERE queue = ? AND key = ?";
        return database.query(sql, row -> row.getLong(1), queue, key).stream().findFirst();
    }

    void add(String queue, String key, long checksum) throws SQLException {
        database.update("INSERT INTO request_keys VALUES (?, ?, ?, ?)", queue, key, checksum, now);
    }
}
