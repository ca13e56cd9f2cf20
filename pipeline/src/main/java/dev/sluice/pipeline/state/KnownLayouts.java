package dev.sluice.pipeline.state;

import dev.sluice.client.sql.TableName;
import java.io.IOException;
import java.util.Optional;

/** The columns that the gateway last saw in each table, for when ClickHouse is out of reach. */
public final class KnownLayouts {
    private static final int KEPT = 10_000;

    private final Database database;

    KnownLayouts(Database database) {
        this.database = database;
    }

    public Optional<String> find(TableName table) throws IOException {
        String sql = "SELECT layout FROM layouts WHERE name = ?";
        return database.read(() -> database.query(sql, row -> row.getString(1), table.sql())).stream()
                .findFirst();
    }

    public void remember(TableName table, String layout) throws IOException {
        if (find(table).equals(Optional.of(layout))) return;
        database.transaction(() -> {
            database.update("INSERT OR REPLACE INTO layouts VALUES (?, ?)", table.sql(), layout);
            return database.update(
                    "DELETE FROM layouts WHERE rowid IN (SELECT rowid FROM layouts ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                    KEPT);
        });
    }
}
