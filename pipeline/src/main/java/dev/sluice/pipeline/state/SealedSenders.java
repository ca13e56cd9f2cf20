package dev.sluice.pipeline.state;

import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;

/** What the gateway knows of each of its senders. It comes here encrypted. */
public final class SealedSenders {
    private final Database database;

    SealedSenders(Database database) {
        this.database = database;
    }

    /** All of them, by user name. */
    public Map<String, byte[]> read() throws IOException {
        String sql = "SELECT name, sealed FROM senders";
        return database.read(() -> database.query(sql, row -> Map.entry(row.getString(1), row.getBytes(2)))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Returns once it is synced. */
    public void write(String name, byte[] sealed) throws IOException {
        database.transaction(() -> database.update("INSERT OR REPLACE INTO senders VALUES (?, ?)", name, sealed));
    }
}
