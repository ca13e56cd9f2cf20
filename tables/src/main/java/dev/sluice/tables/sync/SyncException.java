package dev.sluice.tables.sync;

import org.jspecify.annotations.Nullable;

/** A sync failed on PostgreSQL's side. Readers see all of it or none of it, and the next one makes up for it. */
public final class SyncException extends RuntimeException {
    private static final long serialVersionUID = 1;

    SyncException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
