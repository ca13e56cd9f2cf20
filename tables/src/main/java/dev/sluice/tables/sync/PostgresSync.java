package dev.sluice.tables.sync;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.rollup.Extent;
import dev.sluice.tables.rollup.Rollups;
import dev.sluice.tables.rollup.StoredRollup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Copies rollups to PostgreSQL. A sync is one transaction, which also stores how far it got, so it can be killed or run
 * by several processes at any time.
 *
 * {@snippet :
 * var sync = new PostgresSync(db, PostgresUrl.dataSource("postgresql://app:secret@localhost:5432/players"));
 * sync.run(TableName.parse("daily_turnover"), TableName.parse("public.daily_turnover"));
 * }
 */
public final class PostgresSync {
    private final Rollups rollups;
    private final DataSource postgres;
    private final boolean full;

    public PostgresSync(ClickHouse db, DataSource postgres) {
        this(new Rollups(db), postgres, false);
    }

    private PostgresSync(Rollups rollups, DataSource postgres, boolean full) {
        this.rollups = rollups;
        this.postgres = postgres;
        this.full = full;
    }

    /** A sync that sends every group and deletes all other rows, and so mends a copy that someone has changed. */
    public PostgresSync full() {
        return new PostgresSync(rollups, postgres, true);
    }

    /**
     * Sends what has changed in the rollup, and creates the table if need be. Unless it is {@link #full}, it trusts that
     * nobody else has changed the table.
     *
     * @param table {@code table} or {@code schema.table}
     * @throws SyncException if PostgreSQL fails, or the table is not this rollup's to change
     */
    public Synced run(TableName rollup, TableName table) {
        return run(rollup, table, null);
    }

    /** Hands the listener the statements that {@link #run} would give PostgreSQL. */
    public void dryRun(TableName rollup, TableName table, Consumer<String> statements) {
        run(rollup, table, statements);
    }

    private Synced run(TableName rollup, TableName table, @Nullable Consumer<String> listener) {
        // Closing a connection rolls back what it has not committed.
        try (Connection connection = postgres.getConnection()) {
            var transaction = new Transaction(connection, listener);
            var destination = new Destination(transaction, table);
            Synced synced = copy(rollups.open(rollup), destination);
            transaction.commit();
            return synced;
        } catch (SQLException e) {
            throw new SyncException("PostgreSQL, syncing " + rollup + " to " + table + ": " + e.getMessage(), e);
        }
    }

    private Synced copy(StoredRollup rollup, Destination destination) throws SQLException {
        String name = rollup.declaration().name().toString();
        boolean filled = destination.hasRows();
        Optional<Destination.Note> note =
                destination.note().filter(last -> last.rollup().equals(name));
        if (filled && note.isEmpty()) {
            throw new SyncException(
                    "%s has rows that are not from %s, and a sync would delete them; empty it, or choose another table"
                            .formatted(destination, name),
                    null);
        }
        boolean continues = !full && filled && note.orElseThrow().tables().equals(tables(rollup, destination));
        Progress progress = continues ? Progress.parse(note.orElseThrow().partitions()) : Progress.NONE;

        List<Extent> before = rollup.extents();
        Progress.News news = progress.news(before, !rollup.isOnCluster());
        Synced synced = Synced.NOTHING;
        if (!continues || !news.isEmpty()) {
            var rows = new RollupRows(rollup);
            destination.prepare(rows);
            if (!filled) synced = destination.fill(rows, rows.all());
            else if (!continues) synced = destination.merge(rows, rows.all(), rows.inPostgres(List.of(Span.ALL)));
            else
                synced = destination.merge(
                        rows, rows.of(news), rows.inPostgres(news.replaced().values()));
            progress = progress.following(news, before, rows.spans(progress.covered(news)), rollup.extents());
        }
        destination.save(new Destination.Note(name, tables(rollup, destination), progress.text()));
        return synced;
    }

    private static String tables(StoredRollup rollup, Destination destination) throws SQLException {
        return rollup.identity() + " " + destination.identity().orElse("");
    }
}
