package dev.sluice.tables;

import dev.sluice.client.sql.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view that inserts pass through.
 *
 * @param revision changes whenever the view is altered or made again, or its rollup is rebuilt
 * @param varies whether its query can give other rows for the same input
 * @param target the table that it writes to, or null if this user cannot see it
 */
public record View(
        TableName name,
        String revision,
        String query,
        boolean varies,
        @Nullable Table target,
        Role role) {

    /** Where pipelines report the views that may lack or repeat a batch. */
    public static final String UNVERIFIED_TABLE = "sluice_unverified_views";

    /** Whether the view feeds one of Sluice's rollups. */
    public enum Role {
        PLAIN,
        ROLLUP,
        /** The rollup is being checked or rebuilt, so rows must not be sent now. */
        HELD_ROLLUP
    }

    /** A view that feeds no rollup. */
    public View(TableName name, String revision, String query, boolean varies, @Nullable Table target) {
        this(name, revision, query, varies, target, Role.PLAIN);
    }
}
